import { readdirSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { PostbookError, quoted } from "../../errors.js";
import { prepareHome } from "../../machine/home.js";
import { setAside } from "../file.js";
import { type BackendChoice, choicePath, kindOf, readChoice } from "./choice.js";
import { HubLog } from "./hub.js";
import { copyPath, copyPrefix, remoteOf } from "./open-store.js";
import { PostgresLog } from "./postgres.js";
import { asInLibpq, passwordWarning, settledUrl } from "./postgres-settled-url.js";
import { isTlsFailure, type Tls, weaknessOf } from "./postgres-tls.js";
import { isPostgresUrl } from "./postgres-url.js";

/** Switching back has to work whatever has become of the file. */
function salvageChoice(home: string): BackendChoice {
  try {
    return readChoice(home);
  } catch {
    return {};
  }
}

function save(home: string, changes: BackendChoice): void {
  const text = `${JSON.stringify({ ...salvageChoice(home), ...changes }, null, 2)}\n`;
  writeFileAtomic.sync(choicePath(prepareHome(home).path), text, { mode: 0o600 });
}

function switchTo(home: string, changes: BackendChoice): void {
  save(home, { ...changes, switched_at: new Date().toISOString() });
}

function hubUrl(typed: string, allowsHttp: boolean): string {
  const url = URL.parse(typed);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new PostbookError(
      "invalid_input",
      `${/[@=]/.test(typed) ? "That" : quoted(typed)} is not a backend.`,
      "Give sqlite, a hub's https:// address without credentials, or a postgres:// connection string.",
    );
  }
  if (url.protocol === "http:" && !allowsHttp && !/^(127(\.\d+){3}|localhost|\[::1\])$/.test(url.hostname)) {
    throw new PostbookError(
      "forbidden",
      `Plain HTTP to ${url.host} would show your token and your mail to the network.`,
      "Use https://, or add --allow-http if the network is private and encrypted.",
    );
  }
  return url.origin + url.pathname.replace(/(?<!\/)\/+$/, "");
}

interface Reached {
  /** As it is to be stored. */
  url: string;
  warning?: string | undefined;
}

/** Accounts get schemas of their own, and need no rights on the log's. */
type Use = "log" | "accounts";

async function setUpAt(url: string, use: Use): Promise<{ url: string; tls: Tls; mayWrite: boolean }> {
  const database = new PostgresLog(url);
  try {
    return { url, tls: await database.setUp(), mayWrite: use === "accounts" || (await database.mayWrite()) };
  } finally {
    await database.close();
  }
}

async function setUpDatabase(typed: string, use: Use): Promise<Reached> {
  const settled = settledUrl(typed);
  const { url, tls, mayWrite } = await setUpAt(settled, use).catch((error: Error) => {
    if (!isTlsFailure(error.cause ?? error)) throw error;
    return setUpAt(asInLibpq(settled), use);
  });
  const weakness = url !== settled && weaknessOf(tls);
  const warnings = [
    weakness && `${weakness} Your sslmode allows that, as in psql; verify-full does not.`,
    !mayWrite && "This user may read the log but not write to it. The owner of the schema postbook can grant that.",
    passwordWarning(url),
  ];
  return { url, warning: warnings.filter(Boolean).join("\n") || undefined };
}

async function greetHub(url: string): Promise<Reached> {
  await new HubLog(url, undefined).greet();
  return { url };
}

/** Nothing is switched to a backend that does not answer. Gives a warning, if the connection is less safe or less usable than it looks. */
export async function setBackend(home: string, typed: string, allowsHttp: boolean): Promise<string | undefined> {
  const target = typed.trim();
  const { url, warning }: Partial<Reached> =
    target.toLowerCase() === "sqlite"
      ? {}
      : await (isPostgresUrl(target) ? setUpDatabase(target, "log") : greetHub(hubUrl(target, allowsHttp)));
  (url === salvageChoice(home).url ? save : switchTo)(home, { url });
  return warning;
}

export function currentHub(home: string): { url: string; tokens: Record<string, string> } {
  const choice = readChoice(home);
  if (kindOf(choice) === "hub") return { url: choice.url as string, tokens: choice.tokens ?? {} };
  throw new PostbookError(
    "invalid_input",
    "The backend is not a hub.",
    "Choose one first: `postbook backend set URL`.",
  );
}

/** Copies that no longer catch up would keep text that is redacted later. */
function removeCopies(home: string, backend: string, keptPath = ""): void {
  const isGoing = (name: string): boolean =>
    name.startsWith(copyPrefix(backend)) && !(keptPath && name.startsWith(basename(keptPath)));
  for (const name of readdirSync(home).filter(isGoing)) rmSync(join(home, name), { force: true });
}

export async function logIn(home: string, token: string): Promise<void> {
  const { url, tokens } = currentHub(home);
  const hub = new HubLog(url, token);
  await hub.entitlement();
  if (tokens[url] !== token) switchTo(home, { tokens: { ...tokens, [url]: token } });
  removeCopies(home, url, copyPath(home, hub));
}

export function logOut(home: string): string {
  const { url, tokens } = currentHub(home);
  const { [url]: _, ...others } = tokens;
  switchTo(home, { tokens: others });
  removeCopies(home, url);
  return url;
}

/** Moves the copy into a home of its own, where it can be read and exported. Returns that, if there was a copy. */
export function setCopyAside(home: string): string | undefined {
  const remote = remoteOf(readChoice(home));
  if (!remote)
    throw new PostbookError(
      "invalid_input",
      "The backend is this machine's own file, not a copy.",
      "Nothing was changed.",
    );
  const aside = setAside(copyPath(home, remote));
  if (!aside) return undefined;
  switchTo(home, {});
  removeCopies(home, remote.name);
  return aside;
}

export async function nameDatabase(home: string, name: string, typed: string): Promise<Reached> {
  const { url, warning } = await setUpDatabase(typed, "accounts");
  save(home, { databases: { ...readChoice(home).databases, [name]: url } });
  return { url: new PostgresLog(url).name, warning };
}
