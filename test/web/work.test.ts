import { expect, test } from "vitest";
import { dashboard, describeInBrowser } from "./browser.js";

describeInBrowser("the Work page", () => {
  test("offers work, draws its order, and reassigns, cancels and lets it go ahead", async () => {
    const { page, faults, api, web, director, open, see, press } = await dashboard();
    const dialog = page.getByRole("dialog");
    const row = (subject) => page.locator(".row", { has: page.getByRole("link", { name: subject }) });
    await open("work");
    await see("No work is open");
    for (const [objective, after] of [["Write the schema"], ["Write the client", "Write the schema"]]) {
      await press("Offer work");
      await dialog.getByLabel("To", { exact: true }).fill("repo:shop");
      await dialog.getByLabel("What is to be done").fill(objective);
      if (after) await dialog.getByLabel("After").selectOption({ label: after });
      await press("Send", dialog);
      await row(objective).waitFor();
    }
    expect(await page.locator(".graph path title").allTextContents()).toEqual([
      "Write the client depends on Write the schema",
    ]);

    await api.take();
    await row("Write the schema").getByText("for api").waitFor();
    await press("Reassign", row("Write the schema"));
    await dialog.getByLabel("Agent that takes over").selectOption("web");
    await press("Reassign", dialog);
    await row("Write the schema").getByText("for web").waitFor();
    await press("Cancel", row("Write the schema"));
    await press("Cancel the work", dialog);
    await press("Go ahead", row("Write the client"));
    await press("Go ahead", dialog);
    await row("Write the client").getByText("offered").waitFor();
    expect((await web.inbox()).messages.map(({ type }) => type)).toContain("cancel");
    expect((await director.listWork()).work).toMatchObject([{ subject: "Write the client", status: "offered" }]);
    const { events } = await director.log({ type: "message.sent" });
    expect(events.filter(({ data }) => data.type === "handoff").map(({ data }) => data.checkout)).toEqual([
      undefined,
      undefined,
    ]);
    expect(faults).toEqual([]);
  });
});
