/** Resolves when a server is told to end. Call it before starting one, so that an early signal does not kill it half-way. */
export function stopSignal(): Promise<unknown> {
  return new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, resolve);
  });
}
