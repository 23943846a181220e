declare module "*?raw" {
  const text: string;
  export default text;
}

/** Copilot CLI resolves this import itself, for the extensions that it runs. */
declare module "@github/copilot-sdk/extension" {
  export function joinSession(options: object): Promise<{
    sessionId: string;
    on(event: string, listener: (event: object) => void): void;
    send(message: { prompt: string }): Promise<unknown>;
  }>;
}

declare module "libqp" {
  const libqp: { encode(text: string): string; wrap(encoded: string, lineLength: number): string };
  export default libqp;
}
