// A throwaway PostgreSQL server on loopback, for the tests and the benchmark.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";

const DEBIAN = "/usr/lib/postgresql";
const NOBODY = 65_534;

/** Debian keeps the server's programs off the path. */
export function postgresProgram(name) {
  const [newest] = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((left, right) => right - left) : [];
  return newest ? join(DEBIAN, newest, "bin", name) : name;
}

export async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

export async function sql(url, text, values) {
  const client = new pg.Client(url).on("error", () => {});
  await client.connect();
  return (await client.query(text, values).finally(() => client.end())).rows;
}

/** With `standbyOf`, it follows that server as its streaming standby. `files` go into its data folder. */
export async function startPostgres({ standbyOf, settings = [], files = {} } = {}) {
  const [folder, port] = [mkdtempSync(join(tmpdir(), "postbook-postgres-")), await freePort()];
  // PostgreSQL refuses to run as root.
  const user = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  if (user.uid) chownSync(folder, NOBODY, NOBODY);
  const options = { ...user, cwd: folder, env: { PATH: process.env.PATH, LC_ALL: "C" }, stdio: "ignore" };
  const [maker, ...words] = standbyOf
    ? ["pg_basebackup", "--dbname", standbyOf.url(), "--write-recovery-conf", "--checkpoint=fast"]
    : ["initdb", "--username=postbook", "--auth=trust", "--encoding=UTF8"];
  execFileSync(postgresProgram(maker), [...words, "--no-sync", "--pgdata", folder], options);
  for (const [name, text] of Object.entries(files)) {
    writeFileSync(join(folder, name), text, { mode: 0o600 });
    if (user.uid) chownSync(join(folder, name), NOBODY, NOBODY);
  }

  const all = [`port=${port}`, "listen_addresses=127.0.0.1", "unix_socket_directories=", ...settings];
  const server = spawn(postgresProgram("postgres"), ["-D", folder, ...all.flatMap((each) => ["-c", each])], options);
  const ended = once(server, "exit");
  const url = (database = "postgres") => `postgres://postbook:secret-word@127.0.0.1:${port}/${database}`;
  while (!(await sql(url(), "SELECT").catch(() => false))) {
    if (server.exitCode !== null) throw new Error("PostgreSQL did not start.");
    await sleep(50);
  }
  return {
    port,
    url,
    /** At once, as a crash would. */
    async stop() {
      server.kill("SIGQUIT");
      await ended;
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
