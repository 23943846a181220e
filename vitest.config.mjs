import { spawnSync } from "node:child_process";
import { availableParallelism } from "node:os";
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

/** The rules alone: no harness, no browser and no backend, and of the surfaces only the library. */
function fastProjects() {
  const include = ["decisions", "behaviour", "events", "globs"].map((folder) => `test/${folder}/*.test.ts`);
  return [{ test: { ...shared, name: "fast", include, provide: { surfaces: ["library"] } } }];
}

function allProjects() {
  const hasPostgres = process.env.CI || spawnSync(postgresProgram("postgres"), ["--version"]).status === 0;
  if (!hasPostgres) console.warn("Skipped the behaviour suite on postgres: it needs PostgreSQL.");
  return [
    { test: { ...shared, name: "sqlite", include: ["test/**/*.test.ts"] } },
    ...(hasPostgres ? ["hub", "postgres"] : ["hub"]).map(behaviourOn),
  ];
}

export default defineConfig(({ mode }) => ({
  test: {
    // Tests mostly wait for other processes, so no core is kept free.
    maxWorkers: availableParallelism(),
    projects: mode === "fast" ? fastProjects() : allProjects(),
  },
}));
