import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { describeInBrowser } from "./browser.js";
import { swarm } from "./swarm-stage.js";

const MARKUP = "<img src=x id=planted onerror=alert(1)>";

describeInBrowser("the Swarm page", () => {
  test("launches a command from the form, types into it, resizes it, stops it and replays it", async () => {
    const { page, cwd, dialog, faults, open, press, see, row, type, shown, shows } = await swarm();
    const chunks = [];
    page.on("request", (request) => request.url().includes("/screen-") && chunks.push(request.url()));
    await open("swarm");
    await press("Launch an agent");
    await dialog.getByLabel("Name").fill("shell");
    await dialog.getByLabel("Engine").selectOption("A plain command");
    await dialog.getByRole("textbox", { name: "Command" }).fill("exec sh");
    await dialog.getByLabel("Folder").fill(join(cwd, "nowhere"));
    await press("Launch");
    await see("is not a folder");
    expect(chunks).toEqual([]);
    await dialog.getByLabel("Folder").fill(cwd);
    await press("Launch");

    await type('echo "$POSTBOOK_AGENT in $(basename $PWD): $((6*7)) é"');
    await shows("shell in shop: 42 é");
    const sizeNamed = async (name) => {
      await type(`echo ${name} $(stty size)`);
      const pattern = new RegExp(`${name} (\\d+) (\\d+)`);
      await shows(pattern);
      return pattern
        .exec(await shown())
        .slice(1)
        .map(Number);
    };
    const rowsDrawn = () => page.locator(".xterm-rows > div").count();
    const [rows, cols] = await sizeNamed("before");
    expect(await rowsDrawn()).toBe(rows);
    await page.setViewportSize({ width: 1500, height: 950 });
    await expect.poll(rowsDrawn).toBeGreaterThan(rows);
    expect(await sizeNamed("after")).toEqual([await rowsDrawn(), expect.toSatisfy((now) => now > cols)]);

    const hasFocus = () => page.locator(".xterm.focus").count();
    await page.keyboard.press("Escape");
    expect(await hasFocus()).toBe(1);
    await page.keyboard.press("Shift+Escape");
    expect(await hasFocus()).toBe(0);

    await press("Stop");
    await press("Stop", dialog);
    await row("shell").getByText("stopped").waitFor();
    await page.getByLabel("Position").waitFor();
    await shows("shell in shop: 42 é");
    await page.getByLabel("Position").fill("0");
    await expect.poll(shown).not.toContain("42");
    await page.getByLabel("Speed").selectOption("4");
    await press("Play");
    await shows(/after \d+/);
    expect(faults).toEqual([expect.stringContaining("404")]);
  });

  test("a terminal reconnects without repeating its output or answering old questions", async () => {
    const { page, director, cwd, faults, open, see, type, shown, shows } = await swarm();
    const sockets = [];
    let isCut = false;
    await page.routeWebSocket(/terminals/, (socket) => {
      if (isCut) return socket.close();
      sockets.push(socket, socket.connectToServer());
    });
    // It asks where the cursor is before anybody watches, and then shows all that it is sent.
    const script = "printf 'asked\\033[6n\\n'; stty -echo; cat -v";
    const { launch } = await director.launch({ name: "echo", cwd, command: ["sh", "-c", script] });
    await expect.poll(async () => (await director.listLaunches()).launches[0].state).toBe("running");
    await open(`swarm/${launch.id}`);
    await type("first");
    await shows("first");

    isCut = true;
    for (const socket of sockets) await socket.close();
    await see("Reconnecting");
    isCut = false;
    await type("second");
    await shows("second");
    expect((await shown()).trim().split(/\s+/)).toEqual(["asked", "first", "second"]);
    expect(faults).toEqual([]);
  });

  test("keys for a terminal that has ended are no shortcuts", async () => {
    const { page, director, cwd, open, type } = await swarm();
    await director.launch({ name: "once", cwd, command: ["head", "-1"] });
    await open("swarm");
    await type("bye");
    await page.getByLabel("Position").waitFor();
    await page.keyboard.type("git");
    expect(page.url()).toMatch(/#\/swarm$/);
  });

  test("the player pauses, follows sizes and markers, and bears a last line that was cut short", async () => {
    const { page, box, faults, open, press, see, row, shown, shows } = await swarm();
    const lines = [
      { version: 2, width: 40, height: 5 },
      [0.1, "o", `one ${MARKUP}\r\n`],
      [600, "r", "60x9"],
      [600, "o", "two\r\n"],
      [600, "m", "Halfway"],
      [1200, "o", "three"],
    ];
    mkdirSync(join(box.home, "recordings"), { recursive: true });
    const cast = `${lines.map((line) => JSON.stringify(line)).join("\n")}\n[1201, "o", "fo`;
    writeFileSync(join(box.home, "recordings/01ARZ3NDEKTSV4RRFFQ69G5FAV-old.cast"), cast);
    const rowsDrawn = () => page.locator(".xterm-rows > div").count();
    await open("swarm?view=recordings");
    await row("old").click();
    await see("0:00 / 20:00");
    await press("Play");
    await shows("one <img");
    await press("Pause");
    const position = await page.getByLabel("Position").getAttribute("aria-valuetext");
    await page.waitForTimeout(1200);
    expect(await page.getByLabel("Position").getAttribute("aria-valuetext")).toBe(position);
    expect(await rowsDrawn()).toBe(5);

    await press("10:00 Halfway");
    await shows("two");
    expect([await rowsDrawn(), await shown()]).toEqual([9, expect.not.stringContaining("three")]);
    await page.getByLabel("Position").fill("1000");
    await shows("three");
    await page.getByLabel("Position").fill("100");
    await expect.poll(rowsDrawn).toBe(5);
    await expect.poll(shown).toMatch(/^one(?!.*two)/s);
    expect(faults).toEqual([]);
  });

  test("starts a swarm on an engine, and follows its plan and its workers", async () => {
    const { page, bus, cwd, dialog, faults, open, press, see, row } = await swarm({ bypassCSP: true });
    await open("swarm");
    await press("Start a swarm");
    await dialog.getByLabel("Task").fill("exec sleep 600");
    await dialog.getByLabel("Engine").selectOption("pi");
    await press("Start");
    await page.getByRole("link", { name: "Plan", exact: true }).click();
    await see("has written no plan yet");

    const lead = bus.as("orchestrator", { cwd });
    await lead.boardWrite({ key: "plans/orchestrator", value: `1. **Schema** first ${MARKUP}` });
    const dispatch = (name, task, depends_on) =>
      lead.dispatch({ role: "backend", engine: "pi", name, task, depends_on });
    await dispatch("schema", "postbook board write results/schema tables");
    await dispatch("routes", `exec sleep 600 # ${MARKUP}`, ["schema"]);
    await dispatch("review", "true", ["schema", "routes", "sign-off"]);
    await see("1 of 3 results written");
    expect(await page.locator(".prose strong").innerText()).toBe("Schema");
    expect((await page.locator(".graph path title").allTextContents()).sort()).toEqual([
      "review depends on routes",
      "review depends on schema",
      "review depends on sign-off",
      "routes depends on schema",
    ]);
    const node = (name) => page.locator(".node", { hasText: name });
    const lefts = await Promise.all(
      ["schema", "routes", "review"].map(async (name) => (await node(name).boundingBox()).x),
    );
    expect([lefts[0] < lefts[1], lefts[1] < lefts[2]]).toEqual([true, true]);
    await node("schema").getByText("done").waitFor();
    await node("review").getByText("waiting").waitFor();
    expect(await page.locator("#planted").count()).toBe(0);

    await node("routes").click();
    await page.getByRole("heading", { name: "routes" }).waitFor();
    await press("Stop");
    await press("Stop", dialog);
    await row("review").getByText("failed").click();
    await see("it depends on results/routes, which has failed");
    expect(faults).toEqual([]);
  });

  test("launches a team after showing its plan, and marks an agent that is at a prompt", async () => {
    const { page, box, director, cwd, dialog, faults, open, press, see, row, shows } = await swarm();
    const hook = (event) =>
      `echo '${JSON.stringify({ session_id: "s", hook_event_name: event, cwd })}' | postbook hook claude-code ${event}`;
    const script = ["#!/bin/sh", hook("SessionStart"), hook("PermissionRequest"), "echo Allow?", "read -r answer"];
    writeFileSync(join(box.root, "bin/claude"), script.join("\n"), { mode: 0o755 });
    const slots = [
      { name: "payer", repo: cwd, harness: "claude-code" },
      { name: "idler", repo: cwd },
    ];
    await director.defineTeam({ name: "checkout", slots });
    await open("swarm");
    await press("Launch a team");
    await see("lacks an engine");
    expect((await director.listLaunches()).launches).toEqual([]);
    await press("Launch", dialog);
    await see("Launched 1 agent");
    await shows("Allow?");
    await page.reload();
    await row("payer").getByText("waiting for a person").waitFor();
    expect(faults).toEqual([]);
  });

  test("creates a direction, shows its diff, reports a conflict, merges it and removes it", async () => {
    const { page, box, cwd, dialog, open, press, see } = await swarm();
    const commit = (file, text) => {
      writeFileSync(join(cwd, file), text);
      box.git(cwd, "add", "--all");
      box.git(cwd, "commit", "--message", file);
    };
    commit("pay.ts", "cash\n");
    await open("swarm?view=directions");
    await press("New direction");
    await dialog.getByLabel("Name").fill("cards");
    await dialog.getByLabel("Folder").fill(cwd);
    await press("Create");
    await see("It has nothing that main lacks");

    writeFileSync(`${cwd}-cards/pay.ts`, "cards\n");
    writeFileSync(`${cwd}-cards/née card.html`, `${MARKUP}\n`);
    await page.reload();
    const changes = (path) => page.locator(".file", { hasText: path }).locator(".added, .removed").allInnerTexts();
    await expect.poll(() => changes("pay.ts")).toEqual(["- cash", "+ cards"]);
    expect(await changes("née card.html")).toEqual([`+ ${MARKUP}`]);

    commit("pay.ts", "cheques\n");
    await press("Merge");
    await dialog.getByLabel("Conflicts").getByText(`${cwd}-cards, line 1`).waitFor();
    expect((await box.cli(["direction", "diff", "cards"])).stdout).toMatch(/would conflict with other work:\npay\.ts/);
    await dialog.getByLabel("Commit 2 uncommitted files first").check();
    await press("Merge", dialog);
    await see("conflicts with main in: pay.ts");
    commit("pay.ts", "cash\n");
    await press("Merge", dialog);
    await see("Merged cards into main");
    expect(readFileSync(join(cwd, "pay.ts"), "utf8")).toBe("cards\n");

    await press("Remove");
    await press("Remove", dialog);
    await see("There are no directions");
    expect(box.git(cwd, "branch", "--list", "direction/*")).toBe("");
  });
});
