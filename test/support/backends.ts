import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { inject } from "vitest";
import { postgresProgram } from "../../scripts/postgres.mjs";
import { POSTBOOK } from "../../scripts/scratch.mjs";

/** Gives a scratch home a new log on the backend that this run of the suite is about. */
export function useTestedBackend({ env }) {
  const backend = inject("backend");
  if (!backend) return;
  const postbook = (words, options) => execFileSync(process.execPath, [POSTBOOK, ...words], { env, ...options });
  const name = `t${randomUUID().replaceAll("-", "")}`;
  if (backend.hubEnv) {
    const { token } = JSON.parse(postbook(["account", "create", name, "--json"], { env: backend.hubEnv }));
    postbook(["backend", "set", backend.url]);
    postbook(["login", token]);
  } else {
    execFileSync(postgresProgram("createdb"), ["--maintenance-db", `${backend.url}postgres`, name], { env });
    postbook(["backend", "set", backend.url + name]);
  }
}
