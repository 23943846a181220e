import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { claudeStandIn } from "../support/stand-ins.js";
import { dashboard, describeInBrowser } from "./browser.js";

describeInBrowser("steering from the dashboard", () => {
  test("home shows a stall with its last words as text, dismisses it, and offers to resume after a crash", async () => {
    const { box, page, faults, api, director, open, see, press } = await dashboard();
    await box.json(["config", "stall.seconds", "0"]);
    const session = await claudeStandIn(box, { cwd: box.repository("docs") });
    await session.hook("SessionStart");
    await api.request({ to: "docs", topic: "Document the port" });
    await session.shell("inbox");
    for (const hook of ["Stop", "Stop.active"])
      await session.hook(hook, { last_assistant_message: "<b>Which</b> port?" });
    await open();
    for (const text of ["has stalled with api's request", "<b>Which</b> port?", "Document the port", "idle since"])
      await see(text);
    await expect.poll(() => page.title()).toBe("(1) Home · Postbook");
    await press("Dismiss");
    await see("Nothing needs you");

    await session.kill();
    await see("has stopped, with api's request open");
    expect(await page.getByText("The session of docs has died").count()).toBe(0);
    writeFileSync(join(box.root, "bin/claude"), "#!/bin/sh\nread -r line", { mode: 0o755 });
    await press("Resume");
    await see("Resuming docs");
    expect((await director.listLaunches({ all: true })).launches).toMatchObject([
      { agent: "docs", engine: "claude-code" },
    ]);
    expect(faults).toEqual([]);
  });

  test("the director edits a profile, wakes an agent and turns waking off", async () => {
    const { box, page, faults, director, open, see, press } = await dashboard();
    const session = await claudeStandIn(box, { cwd: box.repository("docs") });
    await session.hook("SessionStart");
    await session.mcp();
    await open("team");
    await page.getByRole("link", { name: /docs.*Wakes by socket/ }).click();

    await page.getByLabel("Role").fill("writer");
    await page.getByLabel("Charter").fill("Keep the manual true");
    await press("Save");
    await see("Saved");
    expect((await director.profile({ agent: "docs" })).agent).toMatchObject({
      role: "writer",
      charter: "Keep the manual true",
    });

    await press("Wake now");
    await expect.poll(() => session.received.length).toBe(1);
    await page.getByLabel("Reason").fill("Too chatty");
    await page.getByLabel("Participation").selectOption("off");
    await press("Apply");
    await page.getByLabel("Wake audit").getByText("Too chatty").waitFor();
    expect(faults).toEqual([]);
  });

  test("a session that is woken only at a turn's end is shown as that", async () => {
    const { box, page, open } = await dashboard();
    await box.json(["config", "wake.enabled", "false"]);
    await (await claudeStandIn(box, { cwd: box.repository("docs") })).hook("SessionStart");
    await open("team/docs");
    expect(await page.getByLabel("Participation").inputValue()).toBe("turn_end");
  });

  test("releasing a reservation hands it to the next in the queue", async () => {
    const { page, faults, api, web, director, open, see, press } = await dashboard();
    await api.reserve({ paths: ["src/**"] });
    await web.reserve({ paths: ["src/app.ts"], queue: true });
    await open("reservations");
    await see("queued behind api");
    await press("Release");
    await press("Release", page.getByRole("dialog"));
    await see("1 held, 0 queued");
    expect((await director.listReservations({ all: true })).reservations).toMatchObject([{ holder: "web" }]);
    expect(faults).toEqual([]);
  });

  test("the board shows what each version changed", async () => {
    const { page, faults, api, web, open, see } = await dashboard();
    await api.boardWrite({ key: "api/port", value: "host a\nport 80" });
    await open("board");
    await see("port 80");
    await web.boardWrite({ key: "api/port", value: "host a\nport 8080" });
    await see("Changes from version 1");
    expect(await page.locator(".diff span").allTextContents()).toEqual(["  host a", "- port 80", "+ port 8080"]);
    await page.getByRole("link", { name: /^Version 1/ }).click();
    await page.locator(".diff").waitFor({ state: "detached" });
    expect(faults).toEqual([]);
  });

  test("the timeline goes back to a past event, verifies and exports", async () => {
    const { page, faults, api, director, open, see, press } = await dashboard();
    await api.reserve({ paths: ["src/old.ts"] });
    const { seq } = await api.send({ to: ["web"], body: "Holding it" });
    await api.release();
    await open("timeline");
    await see("Nothing is reserved");
    await page.getByLabel("Scrubber").fill(String(seq));
    await page.getByRole("region", { name: "Reserved" }).getByText("src/old.ts").waitFor();
    expect(page.url()).toContain(`at=${seq}`);

    await press("Verify the log");
    await see((await director.verify()).head.hash);
    const [download] = await Promise.all([page.waitForEvent("download"), press("Export")]);
    expect(readFileSync(await download.path(), "utf8")).toContain("Holding it");
    expect(faults).toEqual([]);
  });

  test("installing changes nothing until the preview is confirmed", async () => {
    const { box, page, faults, open, see, press } = await dashboard({ agents: [] });
    const settings = join(box.root, ".claude/settings.json");
    const [harness, dialog] = [page.getByRole("region", { name: "Claude Code" }), page.getByRole("dialog")];
    await open();
    await page.getByRole("link", { name: "Install Postbook in a harness" }).click();
    await press("Install…", harness);
    await see("These lines will change");
    expect(existsSync(settings)).toBe(false);

    await press("Install", dialog);
    await press("Uninstall…", harness);
    expect(readFileSync(settings, "utf8")).toContain("hook");
    await press("Uninstall", dialog);
    await harness.getByText(/not installed|not found/).waitFor();
    await press("Run the checks");
    await page.getByRole("region", { name: "Doctor" }).getByRole("listitem").first().waitFor();
    expect(faults).toEqual([]);
  });
});
