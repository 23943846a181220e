const WIDTH = 30;

type OnProgress = (done: number, total: number) => void;

/** Draws a bar on standard error while `work` runs, if a person is there to see it. */
export async function withProgressBar<Result>(work: (onProgress?: OnProgress) => Promise<Result>): Promise<Result> {
  if (!process.stderr.isTTY) return work();
  try {
    return await work((done, total) => {
      const filled = Math.round((WIDTH * done) / Math.max(1, total));
      process.stderr.write(`\r${"█".repeat(filled).padEnd(WIDTH, "░")} ${done}/${total}`);
    });
  } finally {
    process.stderr.cursorTo(0);
    process.stderr.clearLine(0);
  }
}
