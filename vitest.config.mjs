import { spawnSync } from "node:child_process";
import { defineConfig } from "vitest/config";
import { postgresProgram } from "./scripts/postgres.mjs";

const shared = {
  setupFiles: ["test/support/empty-environment.ts"],
  // These only catch a hang. Speed is measured in bench/.
  testTimeout: 120_000,
  hookTimeout: 120_000,
  expect: { requireAssertions: true, poll: { timeout: 30_000 } },
};

function behaviourOn(name) {
  const include = ["test/behaviour/*.test.ts"];
  return { test: { ...shared, name, include, globalSetup: `test/support/start-${name}.ts` } };
}

const hasPostgres = process.env.CI || spawnSync(postgresProgram("postgres"), ["--version"]).status === 0;
if (!hasPostgres) console.warn("Skipped the behaviour suite on postgres: it needs PostgreSQL.");

export default defineConfig({
  test: {
    projects: [
      { test: { ...shared, name: "sqlite", include: ["test/**/*.test.ts"] } },
      ...(hasPostgres ? ["hub", "postgres"] : ["hub"]).map(behaviourOn),
    ],
  },
});
