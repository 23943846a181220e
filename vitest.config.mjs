import { spawnSync } from "node:child_process";
import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";
import { postgresProgram } from "./scripts/postgres.mjs";
import { IMITATION, PROGRAM } from "./test/support/macos/copy-build.mjs";

const shared = {
  setupFiles: ["test/support/empty-environment.ts"],
  // These only catch a hang. Speed is measured in bench/.
  testTimeout: 120_000,
  hookTimeout: 120_000,
  expect: { requireAssertions: true, poll: { timeout: 30_000 } },
};

/** A surface adds nothing that depends on the backend, so one that is in this process and one that is not will do. */
function behaviourOn(name) {
  const include = ["test/behaviour/*.test.ts"];
  return {
    test: {
      ...shared,
      name,
      include,
      globalSetup: `test/support/start-${name}.ts`,
      provide: { surfaces: ["library", "mcp"] },
    },
  };
}

/** The rules alone: no harness, no browser and no backend, and of the surfaces only the library. */
function fastProjects() {
  const include = ["decisions", "behaviour", "events", "globs"].map((folder) => `test/${folder}/*.test.ts`);
  return [{ test: { ...shared, name: "fast", include, provide: { surfaces: ["library"] } } }];
}

/** All that looks at other processes, a second time. */
function imitatedMacos() {
  const surfaces = ["identity", "own-agent", "hooks", "guard", "without-proc"].map(
    (name) => `test/surfaces/${name}.test.ts`,
  );
  const harnesses = ["headless", "sharing", "switching", "waking"].map((name) => `test/harnesses/${name}.test.ts`);
  return {
    test: {
      ...shared,
      name: "macos",
      include: [...surfaces, ...harnesses],
      globalSetup: "test/support/macos/copy-build.mjs",
      setupFiles: [IMITATION, ...shared.setupFiles],
      env: { POSTBOOK_TEST_PROGRAM: PROGRAM },
    },
  };
}

function allProjects() {
  const hasPostgres = process.env.CI || spawnSync(postgresProgram("postgres"), ["--version"]).status === 0;
  if (!hasPostgres) console.warn("Skipped the behaviour suite on postgres: it needs PostgreSQL.");
  return [
    { test: { ...shared, name: "sqlite", include: ["test/**/*.test.ts"] } },
    ...(hasPostgres ? ["hub", "postgres"] : ["hub"]).map(behaviourOn),
    ...(process.platform === "linux" ? [imitatedMacos()] : []),
  ];
}

/** Vitest takes a short file for a quick one. These would start last, and then run alone for minutes. */
const SHORT_BUT_SLOW = /(long-day|simulator)\.test\.ts$/;

class SlowFirst extends BaseSequencer {
  async sort(files) {
    const isSlow = ({ moduleId }) => Number(SHORT_BUT_SLOW.test(moduleId));
    return (await super.sort(files)).sort((one, other) => isSlow(other) - isSlow(one));
  }
}

export default defineConfig(({ mode }) => ({
  test: {
    // Tests often wait for other processes, so there is one more worker than there are cores.
    maxWorkers: availableParallelism() + 1,
    sequence: { sequencer: SlowFirst },
    projects: mode === "fast" ? fastProjects() : allProjects(),
  },
}));
