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

  test("each open question of a thread has a box that names it", async () => {
    const { page, api, open, see } = await dashboard();
    const { id } = await api.request({ to: "director", topic: "May I drop prod?" });
    await open(`mail/${id}`);
    await page.getByLabel("Reply to api").fill("No");
    await api.send({ to: "director", type: "request", reply_to: id, body: "May I run lint?" });
    await see("In answer to May I run lint?");
    await page.getByLabel("Reply to api: May I run lint?").fill("Yes");
    await page.keyboard.press("Control+Enter");
    await see("Sent to api");
    expect((await api.read({ id, thread: true })).messages).toMatchObject([
      { status: "pending" },
      { status: "answered" },
      { body: "Yes" },
    ]);
    expect(await page.getByLabel("Reply to api: May I drop prod?").inputValue()).toBe("No");
  });

  test("the title counts every note, and Home leads to those that it has no room for", async () => {
    const { page, api, director, open, press } = await dashboard();
    await director.ack({ ids: [(await api.send({ to: "director", body: "Dealt with" })).id] });
    await api.request({ to: "director", topic: "Which port?" });
    for (let n = 0; n < 22; n++) await api.send({ to: "director", body: `Note ${n}` });
    await open();
    await expect.poll(() => page.title()).toBe("(23) Home · Postbook");
    const further = page.getByRole("link", { name: "17 other messages" });
    await further.waitFor();
    expect(await page.locator("main").innerText()).not.toContain("postbook inbox");
    await further.click();
    const listed = () => page.getByRole("navigation", { name: "Threads" }).locator(".snippet").allTextContents();
    await expect.poll(listed).toEqual(Array.from({ length: 19 }, (_, n) => `Note ${n}`));
    await press("More notes");
    await expect.poll(listed).toEqual(["Note 19", "Note 20", "Note 21"]);
    expect((await director.inbox({ peek: true })).unread).toBe(23);
  });
});
