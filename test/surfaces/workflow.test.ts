import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.js";
import { describeWithTool, withTools } from "../support/tools.js";

describeWithTool("actionlint", "the GitHub workflow", () => {
  test("passes actionlint, which would find a mistake in it", async () => {
    const box = withTools(sandbox());
    const input = readFileSync(fileURLToPath(new URL("../../.github/workflows/test.yml", import.meta.url)), "utf8");
    expect(await box.run("actionlint", ["-"], { input })).toMatchObject({ status: 0, stdout: "" });
    expect((await box.run("actionlint", ["-"], { input: input.replace("matrix.os", "matrix.so") })).status).toBe(1);
  });
});
