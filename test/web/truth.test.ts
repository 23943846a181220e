import { chmodSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { serve } from "../support/server.js";
import { dashboard, describeInBrowser } from "./browser.js";
import { swarm } from "./swarm-stage.js";

const COMMAND = "rm -rf build/*/tmp/* pkg/__init__.py";

describeInBrowser("what the dashboard shows", () => {
  test("every character of an agent's text is on show, and hidden ones are marked", async () => {
    const { page, api, open, see, press } = await dashboard();
    const pieces = fc.constantFrom(
      ..."` ** * _ \\ # | [ ]( ) < > &amp; ``` ~~~ a https://a.b/c Why: 1.".split(" "),
      "\n",
      "  ",
    );
    const random = fc.sample(fc.array(pieces, { minLength: 40, maxLength: 40 }), { seed: 7, numRuns: 25 });
    const bodies = [`${COMMAND} \u202e`, ...random.map((parts) => `x${parts.join("")}x`)];
    const { id } = await api.request({ to: "director", topic: COMMAND });
    for (const body of bodies) await api.reply({ id, body });
    await open(`mail/${id}`);
    await expect.poll(async () => (await page.locator(".prose").allTextContents()).slice(1)).toEqual(bodies);
    expect(await page.locator(".unseen").getAttribute("data-code")).toBe("U+202E");

    await api.boardWrite({ key: "plan", value: `**${COMMAND}**` });
    await open("board");
    await see(COMMAND);
    await press("Exact text");
    expect(await page.locator(".prose").innerHTML()).toBe(`**${COMMAND}**`);
  });

  test("a past moment has its own holders, all of its open work, the queue and each repository", async () => {
    const { page, api, web, open, see, press } = await dashboard();
    await api.reserve({ paths: [..."abcde"].map((name) => `${name}.ts`) });
    await web.reserve({ paths: ["e.ts"], queue: true });
    const sent = [];
    for (let n = 0; n < 100; n++)
      sent.push(await api.send({ to: "web", body: `No ${n}`, type: n < 17 ? "request" : "note" }));
    await api.release({ paths: ["a.ts"] });
    await api.handoff({ to: "web", objective: "Yours", reservations: ["b.ts"] });
    await web.ack({ ids: [(await web.inbox({ all: true })).messages[0].id] });

    await open(`timeline?at=${sent[40].seq}`);
    await see(`After event ${sent[40].seq}`);
    expect((await page.locator(".bar title").allTextContents()).sort()).toEqual(
      [..."abcde"].map((name) => `api holds ${name}.ts`),
    );
    expect(
      new Set(await page.locator(".bar").evaluateAll((bars) => bars.map((bar) => bar.getAttribute("y")))).size,
    ).toBe(5);
    const region = (name) => page.getByRole("region", { name });
    await press("Show 2 more");
    expect(await region("Open work").locator("a.row").count()).toBe(17);
    await region("Reserved").getByText("api, in shop").first().waitFor();
    await region("Queued").getByText("web, in shop, behind api").waitFor();
    expect(await page.locator(".ticks time").first().innerText()).toMatch(/^[A-Z][a-z]{2} \d/);
  });

  test("the timeline takes a time, follows an agent, and lists and opens its events", async () => {
    const { page, api, web, open, see, press } = await dashboard();
    const { seq } = await web.send({ to: "director", body: "The needle" });
    await page.waitForTimeout(20);
    const time = new Date().toISOString();
    // An event of the same millisecond would count as having happened by then.
    await page.waitForTimeout(20);
    for (let n = 0; n < 100; n++) await api.boardWrite({ key: "hay", value: `${n}` });
    await open("timeline");
    await page.getByLabel("Event or time").fill("teatime");
    await press("Go");
    await see("neither a time nor a duration");
    await page.getByLabel("Event or time").fill(time);
    await press("Go");
    await see(`After event ${seq}`);

    await open("timeline");
    await page.getByLabel("Agent", { exact: true }).selectOption("web");
    await page.getByLabel("Type").selectOption("message");
    const events = page.getByRole("navigation", { name: "Events" }).getByRole("link");
    await expect.poll(() => events.count()).toBe(1);
    await events.click();
    await page.getByRole("link", { name: "Open the message" }).click();
    await page.getByRole("article").getByText("The needle").waitFor();
  });

  test("search finds an agent's mail in both directions, opens at the hit, and leads to older ones", async () => {
    const { page, api, director, open, press } = await dashboard();
    await api.setStatus({ status: "working", work_item: "shop#1" });
    const { id } = await api.send({ to: "web", body: "Start" });
    for (let n = 0; n < 52; n++) await api.reply({ id, body: `pickles ${n}.` });
    await api.setStatus({ status: "working", work_item: "shop#2" });
    await director.retire({ agents: ["web"] });
    await open("mail");
    await page.getByLabel("Work item").selectOption("shop#1");
    await page.getByLabel("Work item").selectOption("");
    await page.getByLabel("Agent", { exact: true }).selectOption("web");
    await page.getByLabel("Search").fill("pickles");
    await press("Older matches");
    await page.getByRole("link", { name: /pickles 1\./ }).click();
    expect(await page.locator("article[aria-current=true] .prose").innerText()).toBe("pickles 1.");
  });

  test("a thread with a follow-up request is pending, and a cancelled request takes no answer", async () => {
    const { page, api, web, open, see } = await dashboard();
    const { id } = await api.request({ to: "web", topic: "First" });
    await web.reply({ id, body: "Done" });
    await api.send({ to: "web", type: "request", reply_to: id, body: "And this?" });
    await open(`mail/${id}`);
    await page.getByRole("navigation", { name: "Threads" }).getByText("pending").waitFor();
    await page.locator(".detail > header").getByText("pending").waitFor();

    const asked = await api.request({ to: "director", topic: "May I?" });
    await api.send({ to: "director", type: "cancel", reply_to: asked.id, body: "Never mind" });
    await open();
    await see("Never mind");
    expect(await page.getByLabel("Outcome").count()).toBe(0);
    expect(await page.getByRole("article").filter({ hasText: "Objective" }).getByRole("textbox").count()).toBe(0);
  });

  test("an erased value leaves the board and the past, and a deleted key keeps its history", async () => {
    const { page, api, director, open, see, press } = await dashboard();
    await api.boardWrite({ key: "token", value: `hunter2\n${"line\n".repeat(500)}` });
    const [written] = (await director.log({ type: "board" })).events;
    await open("board");
    await see("hunter2");
    expect((await page.getByRole("region", { name: "History" }).boundingBox()).y).toBeLessThan(900);
    const past = await page.context().newPage();
    await past.goto(page.url().replace("board", `timeline?at=${written.seq}`));
    await past.getByText("hunter2").first().waitFor({ state: "attached" });
    await director.redact({ id: written.id, reason: "A secret" });
    for (const tab of [page, past]) await expect.poll(() => tab.content()).not.toContain("hunter2");

    await press("Delete");
    await press("Delete", page.getByRole("dialog"));
    await page.getByRole("link", { name: "Show deleted keys" }).click();
    await page.getByRole("link", { name: /^Version 2 deleted by director/ }).waitFor();
  });

  test("a server that has a key and lets anyone read is warned of, and an outdated link keeps the good key", async () => {
    const { box, server, page, open, see } = await dashboard();
    await open();
    await page.goto(`${server.origin}/#key=outdated`);
    await see("key is outdated");
    await page.reload();
    await see("Nothing needs you");
    await server.stop();
    await serve(box, { port: new URL(server.origin).port, env: { POSTBOOK_TOKENS_REQUIRED: "false" } });
    await see("The API is open");
    expect(await page.getByText("can change nothing").count()).toBe(0);
  });

  test("a fault that the doctor has found goes with its cause", async () => {
    const { box, page, open, see, press } = await dashboard();
    chmodSync(box.home, 0o755);
    await open("install");
    await press("Run the checks");
    await see("Other users can enter");
    chmodSync(box.home, 0o700);
    await page.getByText("Other users can enter").waitFor({ state: "detached" });
    expect(await page.getByRole("region", { name: "Doctor" }).innerText()).toContain("checked just now");
  });

  test("a command that is done has not crashed, its own last screen stays, and a missing engine is named", async () => {
    const { page, box, cwd, director, dialog, open, see, press, row, shows } = await swarm();
    const script = "printf '\\033[?1049hIts last words\\033[?1049lResume me'";
    await director.launch({ name: "brief", cwd, command: ["sh", "-c", script] });
    await open("swarm");
    await row("brief").getByText("exited").waitFor();
    await shows("Its last words");
    await open();
    await see("Activity");
    expect(await page.getByText("crashed").count()).toBe(0);

    await director.defineTeam({ name: "crew", slots: [{ name: "ghost", repo: cwd, harness: "zulu" }] });
    await open("swarm");
    await press("Launch a team");
    await see("zulu is not installed");
    await press("Launch", dialog);
    await see("ghost has not started");
    expect(await page.getByText("Launched").count()).toBe(0);

    mkdirSync(join(box.root, ".claude"), { recursive: true });
    writeFileSync(join(box.root, "bin/claude"), "#!/bin/sh\necho Trust this folder?; read -r answer", { mode: 0o755 });
    await director.launch({ name: "shy", cwd, engine: "claude-code" });
    await row("shy").getByText("may be at a start-up prompt").waitFor();
  });

  test("a direction is merged only as it was seen, and is no longer merged once it moves on", async () => {
    const { page, box, cwd, dialog, open, see, press } = await swarm();
    const { worktree } = (await box.json(["direction", "create", "cards"], { cwd })).direction;
    const commit = (text) => {
      writeFileSync(join(worktree, "a.ts"), text);
      box.git(worktree, "add", "--all");
      box.git(worktree, "commit", "--message", text);
    };
    commit("seen");
    await open("swarm?view=directions");
    await press("Merge");
    commit("unseen");
    await press("Merge", dialog);
    await see("cards has changed since");
    await press("Cancel");
    await see("unseen");
    await press("Merge");
    await press("Merge", dialog);
    const badge = page.getByText("merged", { exact: true });
    await badge.waitFor();
    commit("later");
    await badge.waitFor({ state: "detached" });
    expect(box.git(cwd, "show", "HEAD:a.ts")).toBe("unseen");
  });

  test("a character that draws nothing has its code, unless it is part of an emoji or a line's end", async () => {
    const { page, api, open, see } = await dashboard();
    const hidden = ["000D", "2028", "034F", "3164", "115F", "FE0F", "200D"];
    const body = hidden.map((code) => `a${String.fromCodePoint(Number.parseInt(code, 16))}b`).join(" ");
    const harmless = "\u2764\ufe0f 1\ufe0f\u20e3 \u{1f469}\u200d\u{1f4bb}\r\nThe end";
    const { id } = await api.send({ to: "web", body: `${body} ${harmless}` });
    await open(`mail/${id}`);
    await see("The end");
    expect(await page.locator(".prose .unseen").evaluateAll((all) => all.map(({ dataset }) => dataset.code))).toEqual(
      hidden.map((code) => `U+${code}`),
    );
  });

  test("double spaces stay in a subject, a task and a reason", async () => {
    const { page, api, open } = await dashboard();
    const text = "rm  -rf";
    await api.setStatus({ status: "working", task: text });
    await api.reserve({ paths: ["a.ts"], reason: text });
    const { id } = await api.send({ to: "director", subject: text, body: "Hello" });
    for (const view of ["", "team", "team/api", "files", `mail/${id}`]) {
      await open(view);
      const drawn = async () => (await page.locator("main").innerText()).match(/rm\s+-rf/g) ?? [];
      await expect.poll(async () => [...new Set(await drawn())], { message: view }).toEqual([text]);
    }
    // The spaces of index.html itself take no room.
    expect((await page.locator(".shell").boundingBox()).y).toBe(0);
  });

  test("the largest messages are folded, and whole at one click", async () => {
    const { page, api, open } = await dashboard();
    const bodies = [`${"# a\n".repeat(250_000)}.`, "a".repeat(1_000_000), "a\u200b".repeat(250_000)];
    for (const body of bodies) await api.send({ to: "director", type: "request", body });
    await open();
    const cards = page.getByRole("article");
    await expect.poll(() => cards.getByRole("button", { name: /^Folded: show/ }).count()).toBe(3);
    expect(await page.locator(".prose .unseen").count()).toBe(100);
    await cards.nth(1).getByRole("button", { name: "Folded: show 997,600 more characters" }).click();
    await expect.poll(async () => (await cards.nth(1).locator(".prose").textContent()).length).toBe(1_000_000);
    for (const card of await cards.all()) expect((await card.boundingBox()).height).toBeLessThan(1000);

    for (const value of ["", "a\n".repeat(200)]) await api.boardWrite({ key: "plan", value });
    await open("board");
    await page
      .getByRole("region", { name: "Changes" })
      .getByRole("button", { name: /^Folded/ })
      .waitFor();
  });
});
