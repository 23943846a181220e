import type { Command } from "commander";

const WIDTH = 30;
const STEPS_WITHOUT_TERMINAL = 10;

type OnProgress = (done: number, total: number) => void;

function drawBar(done: number, total: number, words = ""): void {
  const filled = Math.round((WIDTH * done) / Math.max(1, total));
  process.stderr.write(`\r${words}${"█".repeat(filled).padEnd(WIDTH, "░")} ${done}/${total}`);
}

function clearBar(): void {
  process.stderr.cursorTo(0);
  process.stderr.clearLine(0);
}

/** Draws a bar on standard error while `work` runs, if a person is there to see it. */
export async function withProgressBar<Result>(work: (onProgress?: OnProgress) => Promise<Result>): Promise<Result> {
  return process.stderr.isTTY ? work(drawBar).finally(clearBar) : work();
}

/** Any command may be the one that has to fetch a long log. With --json, standard error holds only a failure. */
export function catchUpProgress(command: Command): OnProgress | undefined {
  if (command.optsWithGlobals().json) return undefined;
  let lastStep = -1;
  return (done, total) => {
    if (process.stderr.isTTY) return done < total ? drawBar(done, total, "Catching up ") : clearBar();
    const step = Math.floor((STEPS_WITHOUT_TERMINAL * done) / total);
    if (step !== lastStep) process.stderr.write(`postbook: Catching up: ${done} of ${total} events.\n`);
    lastStep = step;
  };
}
