import axe from "axe-core";
import { expect, test } from "vitest";
import { relay } from "../sealed/relay-process.js";
import { dashboard, describeInBrowser } from "./browser.js";
import { swarm } from "./swarm-stage.js";

describeInBrowser("the dashboard for everyone", () => {
  test.each(["light", "dark"])("axe finds nothing serious on any page in the %s theme", async (colorScheme) => {
    const { page, box, cwd, server, api, web, director, open, press } = await swarm({ colorScheme, bypassCSP: true });
    await api.claimAddress({ name: "backend", relay: (await relay(box)).domain });
    await api.reserve({ paths: ["a.ts"] });
    await web.reserve({ paths: ["a.ts"], queue: true });
    for (const value of ["One", "**Two** `x`\n```\ny\n```"]) await api.boardWrite({ key: "plan", value });
    const { id } = await api.request({ to: ["director", "web"], topic: "See https://example.org?", priority: 1 });
    await api.handoff({ to: "web", objective: "Later", after: [id] });
    await director.defineTeam({ name: "crew", slots: [{ name: "web" }] });
    await box.json(["direction", "create", "cards"], { cwd });
    await director.launch({ name: "shell", cwd, command: ["cat"] });
    await open();

    const found = [];
    const check = async (view) => {
      await expect.poll(() => page.locator(".loading, [aria-busy=true]").count()).toBe(0);
      const { violations } = await page.evaluate(`${axe.source}; axe.run({ resultTypes: ["violations"] })`);
      for (const { id, impact, nodes } of violations)
        if (impact === "serious" || impact === "critical")
          found.push(`${view}: ${id}: ${nodes[0].html} ${nodes[0].any[0]?.message}`);
    };
    const views =
      "team team/api work swarm swarm?view=directions swarm?view=recordings sealed files board timeline install";
    for (const view of ["", `mail/${id}`, "mail?q=see", ...views.split(" ")]) {
      await page.goto(`${server.origin}/#/${view}`);
      await page.waitForTimeout(400);
      await check(view);
    }
    await press("Compose");
    await check("compose");
    expect(found).toEqual([]);
  });

  test("the daily tasks can be done by keyboard alone", async () => {
    const { page, faults, api, web, director, open, see } = await dashboard();
    const { keyboard } = page;
    const tabTo = async (control) => {
      await control.waitFor();
      for (let step = 0; step < 60 && !(await control.evaluate((each) => each === document.activeElement)); step++)
        await keyboard.press("Tab");
      expect(await control.evaluate((each) => each === document.activeElement)).toBe(true);
    };
    const use = async (name, within = page) => {
      await tabTo(within.getByRole("button", { name, exact: true }));
      await keyboard.press("Enter");
    };
    const dialog = page.getByRole("dialog");
    await api.reserve({ paths: ["a.ts"] });
    await api.request({ to: "director", topic: "Which port?" });
    await director.request({ to: "api", topic: "Tidy up" });
    await web.send({ to: "director", body: "Bring pickles" });
    await open();
    await see("Which port?");

    await keyboard.type("r8080");
    await keyboard.press("Control+Enter");
    await see("Sent to api");
    await use("Acknowledge all notes");
    await see("Acknowledged 1 note");

    await keyboard.type("gf");
    await use("Release");
    await use("Release", dialog);
    await see("api has been told");

    await keyboard.type("gw");
    await use("Reassign");
    await tabTo(dialog.getByRole("combobox"));
    await dialog.getByRole("option", { name: "web" }).waitFor({ state: "attached" });
    await keyboard.type("web");
    await use("Reassign", dialog);
    await see("web has it now");

    await keyboard.type("c");
    await dialog.waitFor();
    await keyboard.type("web");
    await tabTo(dialog.getByRole("textbox", { name: "Message" }));
    await keyboard.type("Thanks");
    await keyboard.press("Control+Enter");
    await page.getByRole("article").getByText("Thanks").waitFor();
    await keyboard.type("/pickles");
    await see("web: ");
    await keyboard.press("Escape");
    await keyboard.type("j\n");
    await page.getByRole("article").getByText("Bring pickles").waitFor();
    expect(faults).toEqual([]);
  });

  test("j and k choose the question that r answers, and rows of work and files", async () => {
    const { page, api, web, open, see } = await dashboard();
    const { keyboard } = page;
    const asked = [];
    for (const topic of ["One?", "Two?", "Three?"]) asked.push(await api.request({ to: "director", topic }));
    await api.reserve({ paths: ["a.ts"] });
    await web.reserve({ paths: ["b.ts"] });
    await open();
    await page.getByLabel("Reply to api").nth(2).waitFor();
    await keyboard.type("jjjkrYes");
    await keyboard.press("Control+Enter");
    await see("Sent to api");
    expect((await api.inbox()).messages).toMatchObject([{ reply_to: asked[1].id, body: "Yes" }]);
    await page.locator("article:focus-within", { hasText: "Three?" }).waitFor();

    await keyboard.type("gw");
    await see("2 pieces open");
    await keyboard.type("jj\n");
    await page.waitForURL(new RegExp(`mail/${asked[2].id}$`));
    await keyboard.type("gf");
    await see("2 held");
    await keyboard.type("jj\n");
    expect(await page.getByRole("dialog").innerText()).toContain("web loses its claim to b.ts");
  });
});
