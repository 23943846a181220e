import { expect, test } from "vitest";
import { installed, started } from "./installed.js";
import { describeHarness } from "./rig/index.js";

const BUILDERS = { api: "claude-code", web: "codex" };

describeHarness(["pi", ...Object.values(BUILDERS)], "a lead and two builders", () => {
  test("finish four dependent tasks with no key pressed, though one builder is killed", {
    timeout: 300_000,
  }, async () => {
    const { cwd, stage, bus, untilWakeable } = await installed("pi", ...Object.values(BUILDERS));
    const work = async () => (await bus.listWork()).work;
    let victim = "";
    for (const [name, harness] of Object.entries(BUILDERS)) {
      const model = stage.harness(harness, { cwd });
      model.script({ tool: "whoami", input: { name } }, { tool: "take" });
      const tui = await started(model, {}, 3);
      await untilWakeable(name);
      // It does what it has, takes work only when it has been told of some, and otherwise ends its turn.
      let notices = 0;
      model.otherwise(async (request) => {
        const own = (await work()).find(({ to, status }) => status === "accepted" && to[0] === name);
        if (own?.subject === "Client" && !victim) {
          victim = name;
          tui.kill();
        } else if (own)
          return { tool: "reply", input: { id: own.id, body: `${own.subject} by ${name}`, outcome: "done" } };
        const before = notices;
        notices = request.split("is on offer").length - 1;
        return notices > before ? { tool: "take" } : { text: "Idle" };
      });
    }

    const lead = stage.harness("pi", { cwd });
    const sent = async () => (await bus.log({ type: "handoff" })).events.map(({ id }) => id);
    const offer =
      (objective, ...earlier) =>
      async () => {
        const ids = await sent();
        return {
          tool: "handoff",
          input: { to: ["repo:."], objective, any: true, after: earlier.map((index) => ids[index]) },
        };
      };
    lead.script(offer("Schema"), offer("Server", 0), offer("Client", 0), offer("Review", 1, 2));
    expect(await lead.run("Plan it", { env: { POSTBOOK_AGENT: "lead" } })).toMatchObject({ status: 0 });

    await expect.poll(work, { timeout: 120_000 }).toEqual([]);
    const survivor = Object.keys(BUILDERS).find((name) => name !== victim);
    const results = (await bus.log({ type: "result" })).events.map(({ content }) => content.body);
    expect([results.length, results[0], results[3]]).toEqual([
      4,
      expect.stringContaining("Schema"),
      `Review by ${survivor}`,
    ]);
    expect(results).toContain(`Client by ${survivor}`);
    expect((await bus.log({ type: "work.returned" })).events).toMatchObject([{ data: { cause: "died" } }]);
    expect((await bus.overview()).needs).toEqual([]);
  });
});
