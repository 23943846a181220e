import { expect, test } from "vitest";
import { dashboard, describeInBrowser } from "./browser.js";
import { swarm } from "./swarm-stage.js";

const sentCount = async (director) => (await director.log({ type: "message.sent" })).events.length;

describeInBrowser("a dialog that has been open while things changed", () => {
  test("cancels nothing and mails nobody once the work is passed on, answered or taken", async () => {
    const { page, api, web, director, open, see, press } = await dashboard({ agents: ["api", "web", "qa"] });
    const dialog = page.getByRole("dialog");
    const row = (subject) => page.locator(".row", { hasText: subject });
    const passed = await api.request({ to: "web", topic: "Passed" });
    const answered = await api.request({ to: "web", topic: "Answered" });
    await api.handoff({ to: ["web", "qa"], any: true, objective: "Taken" });
    await open("work");
    for (const [subject, change, refusal] of [
      ["Passed", () => director.reassign({ from: passed.id, to: "qa" }), "is with qa now"],
      ["Answered", () => web.reply({ id: answered.id, body: "Yes" }), "is answered now"],
      ["Taken", () => web.take(), "is accepted now"],
    ]) {
      await press("Cancel", row(subject));
      await change();
      const sent = await sentCount(director);
      await press("Cancel the work");
      await see(refusal);
      expect(await sentCount(director)).toBe(sent);
      await press("Keep it", dialog);
    }
    expect((await director.listWork()).work.map(({ to }) => to)).toEqual([["qa"], ["web"]]);
  });

  test("in a thread, refuses a stale cancellation, and then cancels with whoever has the work", async () => {
    const { director, open, see, press } = await dashboard();
    const { id } = await director.request({ to: "api", topic: "Tidy up" });
    await open(`mail/${id}`);
    await press("Cancel it");
    await director.reassign({ from: id, to: "web" });
    await press("Cancel the work");
    await see("is with web now");
    await open("team");
    await open(`mail/${id}`);
    await press("Cancel it");
    await press("Cancel the work");
    await see("It is cancelled");
    expect((await director.listWork()).work).toEqual([]);
  });

  test("does not close a question by letting it go ahead a second time", async () => {
    const { api, web, director, open, see, press, page } = await dashboard();
    const first = await api.request({ to: "web", topic: "First" });
    const { id } = await api.request({ to: "director", topic: "Second", after: [first.id] });
    await web.reply({ id: first.id, body: "No", outcome: "decline" });
    await open("work");
    await press("Go ahead");
    await api.ack({ ids: [id] });
    await press("Go ahead", page.getByRole("dialog"));
    await see("is pending now");
    expect((await director.listWork()).work).toMatchObject([{ id, status: "pending" }]);
  });

  test("neither retires nor reassigns over what has come since it opened", async () => {
    const { page, api, web, director, open, see, press } = await dashboard();
    const dialog = page.getByRole("dialog").last();
    await open("team/web");
    await press("Retire…");
    await see("This ends 0 pieces");
    await web.reserve({ paths: ["a.ts"] });
    await press("Retire");
    await see("It holds 1 reservation now");
    await api.request({ to: "web", topic: "One" });
    await see("1 owed");
    await press("Retire");
    await see("It has 1 piece of open work now");
    await press("Cancel");

    await press("Reassign its work…");
    await dialog.getByLabel("Agent that takes over").selectOption("api");
    await director.request({ to: "web", topic: "Two" });
    await see("2 owed");
    await press("Reassign");
    await see("web has 2 pieces of open work now");
    expect((await director.listWork()).work.map(({ to }) => to)).toEqual([["web"], ["web"]]);
  });

  test("neither removes, overwrites nor launches a slot that was added since it opened", async () => {
    const { page, cwd, director, dialog, open, see, press } = await swarm();
    const add = (name) => director.defineTeam({ name: "crew", slots: [{ name, repo: cwd, harness: "zulu" }] });
    await add("one");
    await open("team");
    await press("Remove the team");
    await add("two");
    await press("Remove", dialog);
    await see("The slots of crew are now one");
    await press("Cancel");
    await page.getByRole("region", { name: "Slots of crew" }).getByText("two", { exact: true }).waitFor();
    await press("Add a slot");
    await dialog.getByLabel("Name").fill("three");
    await add("three");
    await press("Add");
    await see("are now one, three, two");
    await open("swarm");
    await press("Launch a team");
    await dialog.getByText("two", { exact: true }).waitFor();
    await add("four");
    await press("Launch", dialog);
    await page.getByRole("alert").getByText("The slots that would start are now").waitFor();
    expect((await director.log({ type: "launch" })).events).toEqual([]);
  });

  test("is refused on the board in words for a person", async () => {
    const { page, api, open, press } = await dashboard();
    await api.boardWrite({ key: "plan", value: "One" });
    await open("board");
    await press("Delete");
    await api.boardWrite({ key: "plan", value: "Two" });
    await press("Delete", page.getByRole("dialog"));
    expect(await page.getByRole("alert").innerText()).toMatch(/is at version 2.* Look at it again, and then decide/);
  });
});
