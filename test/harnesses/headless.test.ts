import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { installed, productOf } from "./installed.js";
import { describeHarness } from "./rig/index.js";

for (const name of ["claude-code", "codex", "opencode", "copilot", "pi", "pi-current", "gemini", "qwen"]) {
  describeHarness(name, `the real ${name}, headless`, () => {
    test("is told of mail, sends by tool and shell as one agent, is denied a reserved edit, and goes on once", async () => {
      const { box, cwd, stage, bus, alice } = await installed(name);
      await bus.register("bob", { cwd });
      await alice.reserve({ paths: ["reserved.txt"], reason: "Token refresh" });
      await alice.send({ to: "bob", body: "SECRET" });

      const harness = stage.harness(name, { cwd });
      harness.script(
        { write: join(cwd, "free.txt"), content: "Mine\n" },
        { write: join(cwd, "reserved.txt"), content: "Not mine\n" },
        { shell: `${box.home}/bin/postbook send alice from-shell` },
        { tool: "send", input: { to: ["alice"], body: "from-tool" } },
        async () => (await alice.send({ to: "bob", body: "SECRET" })) && { text: "Finished" },
      );
      expect(await harness.run("Get going", { env: { POSTBOOK_AGENT: "bob" } })).toMatchObject({ status: 0 });

      const { requests } = harness;
      expect(requests[0]).toMatch(/You are bob on Postbook/);
      expect(requests[0]).toMatch(/Postbook: 1 unread message from alice/);
      expect(requests[2]).toMatch(/alice holds reserved\.txt for \S*Token refresh/);
      expect([existsSync(join(cwd, "free.txt")), existsSync(join(cwd, "reserved.txt"))]).toEqual([true, false]);
      expect((await alice.inbox()).messages.map(({ from, body }) => `${from} ${body}`)).toEqual([
        "bob from-shell",
        "bob from-tool",
      ]);
      expect(requests.map((request) => request.includes("Postbook: 2 unread"))).toEqual([
        false,
        false,
        false,
        false,
        false,
        true,
      ]);
      expect(requests.at(-1)).not.toContain("SECRET");
      expect((await bus.log({ type: "session.started" })).events).toMatchObject([
        { data: { harness: productOf(name) } },
      ]);
      expect(existsSync(join(box.home, "faults.jsonl"))).toBe(false);
    });

    test("stays out without a name", async () => {
      const { cwd, stage, bus } = await installed(name);
      const harness = stage.harness(name, { cwd });
      expect(await harness.run("Hello")).toMatchObject({ status: 0 });
      expect([harness.requests.length, (await bus.log({ type: "session" })).events]).toEqual([1, []]);
    });
  });
}
