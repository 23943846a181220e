declare module "*?raw" {
  const text: string;
  export default text;
}

/** Copilot CLI resolves this import itself, for the extensions that it runs. */
declare module "@github/copilot-sdk/extension" {
  export function joinSession(
    options: object,
  ): Promise<{ sessionId: string; send(message: { prompt: string }): Promise<unknown> }>;
}
