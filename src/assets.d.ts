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

declare module "pgpass" {
  export default function pgpass(login: object | undefined, found: (password: string | undefined) => void): void;
}

declare module "libqp" {
  const libqp: { encode(text: string): string; wrap(encoded: string, lineLength: number): string };
  export default libqp;
}

interface ImportMeta {
  /** Vite's, which runs the tests. */
  glob<Value>(patterns: string | string[], options: { eager: true; import: string }): Record<string, Value>;
}

declare module "@xterm/headless/lib-headless/xterm-headless.js" {
  const headless: typeof import("@xterm/headless");
  export default headless;
}
