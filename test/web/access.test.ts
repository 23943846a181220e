import { expect, test } from "vitest";
import { serve } from "../support/server.js";
import { dashboard, describeInBrowser } from "./browser.js";

describeInBrowser("reaching the dashboard", () => {
  test("the key leaves the address and outlasts a reload", async () => {
    const { server, page, faults, see } = await dashboard();
    await page.goto(server.url);
    await see("Nothing needs you");
    expect(page.url()).toBe(`${server.origin}/#/`);
    await page.reload();
    await see("Nothing needs you");
    expect(faults).toEqual([]);
  });

  test("a 401 asks for the key, and then shows the view that was linked", async () => {
    const { server, page, see, press } = await dashboard();
    await page.goto(`${server.origin}/#/reservations`);
    await page.getByLabel("Director key").fill("wrong");
    await press("Open");
    await see("That key was refused");
    await page.getByLabel("Director key").fill(server.url);
    await press("Open");
    await see("No files are reserved");
    expect(page.url()).toBe(`${server.origin}/#/reservations`);
  });

  test("an open API is read without a key, under a warning", async () => {
    const { page, faults, open, see } = await dashboard({ env: { POSTBOOK_TOKENS_REQUIRED: "false" } });
    await open("team");
    await see("The API is open");
    await see("2 agents");
    expect(await page.getByLabel("Director key").count()).toBe(0);
    expect(faults).toEqual([]);
  });

  test("a lost connection is shown, and what was missed appears when it is back", async () => {
    const { box, server, page, api, open, see } = await dashboard();
    await open();
    await server.stop();
    await see("Connection lost");
    await api.send({ to: ["director"], body: "While you were away" });
    await serve(box, { port: new URL(server.origin).port });
    await see("While you were away");
    await expect.poll(() => page.getByText("Connection lost").count()).toBe(0);
  });

  test("every page has a shortcut, and fits a phone", async () => {
    const { page, faults, api, open, see } = await dashboard({ viewport: { width: 390, height: 800 } });
    await api.setStatus({ status: "working", task: "long".repeat(40) });
    await api.send({ to: ["director"], body: "wide".repeat(100) });
    await open();
    const pages = {
      t: "Team",
      w: "Work",
      m: "Mail",
      r: "Files",
      b: "Board",
      f: "Files",
      l: "Timeline",
      i: "Install",
      h: "Home",
    };
    for (const [key, name] of Object.entries(pages)) {
      await page.keyboard.type(`g${key}`);
      await page.getByRole("heading", { name, level: 1 }).waitFor();
      await expect.poll(() => page.locator(".loading").count()).toBe(0);
      expect(await page.locator("main").evaluate((main) => main.scrollWidth), name).toBeLessThanOrEqual(390);
    }
    const menu = page.getByRole("navigation", { name: "Pages" });
    expect(await menu.evaluate((nav) => nav.scrollWidth)).toBeLessThanOrEqual(390);
    await page.keyboard.press("?");
    await see("Next and previous row");
    expect(faults).toEqual([]);
  });
});
