import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { describeWith } from "../support/needs.js";
import { installPacked, packCurrent, packNext } from "../support/packed.js";
import { fakeClock, HANDOFF, refusal, sandbox } from "../support/sandbox.js";
import { claudeStandIn, codexCommand, hooksOf } from "../support/stand-ins.js";
import { terminal } from "../support/terminal.js";

const SETTINGS = '{\n  "statusLine": { "type": "command", "command": "echo mine" }\n}\n';

describeWith("tmux", ["tmux", "-V"], "a director's month", () => {
  test("from the welcome to the uninstall", async () => {
    const box = sandbox();
    installPacked(box, packCurrent(box));
    const shop = box.repository("shop");
    const human = terminal(box, { cwd: shop });
    /** What a command leaves on an 80-column screen, on which nothing may wrap. */
    const see = async (line) => {
      const screen = await human.type(line);
      expect(screen.split("\n").filter((row) => row.trimEnd().length > 80)).toEqual([]);
      if (process.env.POSTBOOK_TEST_SCREENS) console.log(`$ ${line}\n${screen.trimEnd()}`);
      return screen;
    };
    expect(await see("postbook")).toMatch(/Welcome.*1 .*postbook install.*2 .*whoami.*3 /s);

    const settings = join(box.folder(".claude"), "settings.json");
    writeFileSync(settings, SETTINGS);
    const alerts = join(box.root, "alerts");
    await box.json(["install", "--yes", "--harness", "claude-code,opencode"]);
    await box.json(["install", "--yes", "--harness", "pi", "--scope", "project"], { cwd: shop });
    await box.json(["statusline", "--install", "--yes"]);
    await box.json(["guard", "install"], { cwd: shop });
    await box.json(["config", "notify.command", `cat >> '${alerts}'`]);

    // A feature is split over three worktrees.
    const start = async (name) => {
      const cwd = join(box.root, name);
      if (!existsSync(cwd)) box.git(shop, "worktree", "add", "--quiet", cwd);
      const session = await claudeStandIn(box, { cwd });
      const briefing = (await session.hook("SessionStart")).hookSpecificOutput.additionalContext;
      const server = await session.mcp();
      const statusLine = async () =>
        (await box.shell(JSON.parse(readFileSync(settings, "utf8")).statusLine.command, { cwd, env: session.env }))
          .stdout;
      return {
        ...session,
        briefing,
        call: server.call,
        statusLine,
        crash: () => Promise.all([session.kill(), process.kill(server.pid, "SIGKILL")]),
      };
    };
    const [lead, api, web] = [await start("shop"), await start("api"), await start("web")];
    await lead.call("set_status", { status: "working", task: "Checkout with saved cards" });
    await lead.call("board_write", { key: "plan", value: "API first, then the form" });
    const endpoint = await lead.call("handoff", { to: "api", ...HANDOFF, objective: "Add the /cards endpoint" });
    const form = await lead.call("handoff", {
      to: "web",
      ...HANDOFF,
      objective: "Build the card picker, with keyboard support and an empty state",
    });
    await Promise.all([api.call("ack", { ids: [endpoint.id] }), web.call("ack", { ids: [form.id] })]);
    await api.call("reserve", { paths: ["src/cards"] });

    // A question reaches the director wherever they look, and the answer wakes the agent.
    const { id: question } = await web.call("request", {
      to: "director",
      topic: "May I drop support for expired cards?",
    });
    await expect.poll(() => existsSync(alerts) && readFileSync(alerts, "utf8")).toContain("expired cards");
    expect(await lead.statusLine()).toBe("mine  ✉ shop · 1 for the director\n");
    const [answer] = /postbook reply \w+/.exec(await see("postbook"));
    const wakesBefore = web.received.length;
    await see(`${answer} Yes`);
    await expect.poll(() => web.received.length).toBeGreaterThan(wakesBefore);
    expect((await web.call("inbox")).messages).toMatchObject([{ reply_to: question, from_kind: "director" }]);
    await web.call("reply", { id: form.id, body: "Merged", outcome: "done" });

    // An agent is killed, resumes in the same place, and is killed again.
    const waiting = refusal(lead.call("wait", { request: endpoint.id }));
    await api.crash();
    expect((await waiting).code).toBe("recipient_offline");
    expect((await lead.call("inbox")).messages.filter(({ from }) => from === "system")).toMatchObject([
      { subject: "api has stopped with open work" },
    ]);
    const again = await start("api");
    expect(again.briefing).toMatch(
      new RegExp(`You are api.*handoff ${endpoint.id.slice(-8)} from shop to api \\(accepted\\)`, "s"),
    );
    await again.crash();
    await lead.hook("PermissionRequest");

    // The next morning.
    const morning = await see("postbook");
    expect(morning).toMatch(
      /shop is at a permission prompt.*api has stopped, with shop's handoff open.*So far.*web finished: Build the card/s,
    );
    await see(/postbook reassign api web/.exec(morning)[0]);
    expect((await web.call("inbox")).messages[0]).toMatchObject({ id: endpoint.id, status: "pending" });
    expect((await web.call("list_reservations")).reservations).toMatchObject([{ holder: "web", path: "src/cards" }]);
    await web.call("reply", { id: endpoint.id, body: "Done too", outcome: "done" });
    expect((await lead.call("wait", { request: endpoint.id })).request.status).toBe("done");
    await lead.hook("Stop");
    await human.type("postbook inbox");

    // Fifty agents have come and gone.
    const past = await box.bus({ clock: fakeClock(new Date(Date.now() - 20 * 86_400_000).toISOString()) });
    for (let n = 0; n < 50; n++) await past.register(`worker-${n}`, { cwd: shop });
    await past.close();
    const forgotten = await lead.call("request", { to: "worker-7", topic: "Still there?" });
    expect((await lead.call("send", { to: "repo:.", body: "Hello" })).recipients.map(({ name }) => name)).toEqual([
      "api",
      "web",
    ]);
    expect(await see("postbook")).toMatch(/Nothing needs you.*50 agents offline for a week/s);
    expect(await see("postbook retire --offline-for 7d --dry-run")).toContain("Would retire 50 agents");
    expect(await see("postbook retire --offline-for 7d")).toContain("Retired 50 agents");
    expect((await lead.call("wait", { request: forgotten.id })).request.status).toBe("declined");
    await see("postbook config");

    // An upgrade, under running sessions.
    installPacked(box, packNext(box));
    await expect
      .poll(lead.statusLine)
      .toMatch(/restart shop, web to upgrade · postbook install refreshes opencode, pi/);
    expect(await refusal(web.call("send", { to: "shop", body: "From the old version" }))).toMatchObject({
      code: "store_newer",
      hint: expect.stringContaining("Restart"),
    });
    expect(await see("postbook doctor")).toMatch(
      /OpenCode .*postbook\.js is from.*doctor --fix.*shop +Its claude-code session still runs Postbook 0\..*web +Its/s,
    );
    await web.crash();
    const upgraded = await start("web");
    expect((await upgraded.call("search", { query: "expired cards" })).results).toHaveLength(1);
    expect([(await box.json(["verify"])).ok, existsSync(`${box.store}.format-1.backup`)]).toEqual([true, true]);

    // Leaving.
    codexCommand(box);
    await hooksOf(box, "codex", { cwd: shop }).hook("SessionStart");
    await expect.poll(async () => (await box.json(["wake"])).sessions.at(-1).waker).toBe("queue");
    expect(await see("postbook uninstall --all --yes | grep -v changes.db | tail -n 18")).toMatch(
      /status line is as it was.*1 commit guard.*in the background: pid \d+\..*Kept.*postbook\.db/s,
    );
    expect(readFileSync(settings, "utf8")).toBe(SETTINGS);
    const left = [
      ".claude.json",
      ".config/opencode/plugins/postbook.js",
      "shop/.pi/extensions/postbook.js",
      "shop/.git/hooks/pre-commit",
      "shop/.git/postbook-guard",
      ".postbook/bin",
    ];
    expect(left.filter((name) => existsSync(join(box.root, name)))).toEqual([]);
    await expect.poll(async () => (await box.json(["wake"])).sessions.at(-1).waker).toBeNull();

    await Promise.all([lead.crash(), upgraded.crash()]);
    expect((await box.cli(["uninstall", "--all", "--purge"])).stderr).toContain("--yes");
    expect(existsSync(box.store)).toBe(true);
    await box.json(["uninstall", "--all", "--purge", "--yes"]);
    expect(existsSync(box.home)).toBe(false);
  }, 240_000);
});
