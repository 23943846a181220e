import { expect, test } from "vitest";
import { dashboard, describeInBrowser } from "./browser.js";

describeInBrowser("the dashboard's mail", () => {
  test("a question arrives live, and the director answers it from home", async () => {
    const { page, faults, api, open, see, press } = await dashboard();
    await open();
    await see("Nothing needs you");

    const { id } = await api.request({ to: ["director"], topic: "Which port?" });
    await page.getByLabel("Reply to api").fill("Use **8080**");
    await expect.poll(() => page.title()).toBe("(1) Home · Postbook");
    await press("Reply");
    await see("Nothing needs you");

    const { messages } = await api.read({ id, thread: true });
    expect(messages).toMatchObject([{ status: "answered" }, { from: "director", body: "Use **8080**" }]);
    expect(faults).toEqual([]);
  });

  test("the director composes by keyboard, is told of a wrong name, and sees the receipt move", async () => {
    const { page, faults, web, open, see } = await dashboard();
    await open();
    await page.keyboard.press("c");
    await page.getByLabel("To", { exact: true }).fill("wbe");
    await page.getByRole("textbox", { name: "Message" }).fill("Ship `v2` today");
    await page.keyboard.press("Control+Enter");
    await page.getByRole("alert").getByText("wbe").first().waitFor();
    await page.getByLabel("To", { exact: true }).fill("web");
    await page.keyboard.press("Control+Enter");

    await see("web unread");
    expect(await page.locator("article .prose code").innerText()).toBe("v2");
    expect((await web.inbox()).messages).toMatchObject([{ from: "director" }]);
    await see("web read");
    expect(faults).toEqual([expect.stringMatching(/status of 4\d\d/)]);
  });

  test("a reply keeps its recipient when mail arrives while it is typed", async () => {
    const { page, api, web, open, see, press } = await dashboard();
    const { id } = await api.send({ to: ["web"], body: "First" });
    await open(`mail/${id}`);
    await page.getByLabel("Reply to api").fill("For api");
    await web.reply({ id, body: "Second" });
    await see("Second");
    await press("Reply");
    await see("Sent to api");
    expect((await web.inbox()).messages.map(({ body }) => body)).not.toContain("For api");
  });

  test("searching and looking, at a work item too, write nothing to the log", async () => {
    const { page, faults, api, director, open, see } = await dashboard();
    await api.setStatus({ status: "working", task: "Tokens", work_item: "shop#7" });
    await api.request({ to: ["web"], topic: "Rotate the tokens" });
    await api.send({ to: ["web", "director"], subject: "Lunch", body: "Bring pickles" });
    const { position } = await director.log();

    await open();
    await see("Bring pickles");
    await page.keyboard.press("/");
    await page.getByLabel("Search").fill("pickles");
    await page.getByRole("link", { name: /api: Lunch/ }).click();
    await see("web unread");
    await page.getByLabel("Search").fill("");
    await page.getByLabel("Work item").selectOption("shop#7");
    await page.getByRole("region", { name: "Open work" }).getByText("Rotate the tokens").click();
    await see("web pending");

    expect((await director.log()).position).toBe(position);
    expect(faults).toEqual([]);
  });
});
