import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["bench/waking/latency.ts"],
    setupFiles: ["test/support/empty-environment.ts"],
    testTimeout: 900_000,
    expect: { poll: { timeout: 60_000 } },
  },
});
