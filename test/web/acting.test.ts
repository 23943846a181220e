import { expect, test } from "vitest";
import { checkout } from "../support/checkout.js";
import { claudeStandIn } from "../support/stand-ins.js";
import { dashboard, describeInBrowser } from "./browser.js";

const statusOf = async (agent, { id }) => (await agent.read({ id, peek: true })).messages[0].status;

describeInBrowser("what an action in the dashboard does", () => {
  test("a decline is not carried over to the thread's next request", async () => {
    const { page, api, open, see, press } = await dashboard();
    const first = await api.request({ to: "director", topic: "Delete it?" });
    await open(`mail/${first.id}`);
    await page.getByLabel("Reply to api").fill("No");
    await page.getByLabel("Outcome").selectOption("decline");
    await press("Reply");
    await see("Sent to api");
    const second = await api.send({ to: "director", type: "request", reply_to: first.id, body: "Keep it?" });
    await page.getByLabel("Outcome").waitFor();
    await page.getByLabel("Reply to api").fill("Yes");
    await press("Reply");
    await expect
      .poll(() => Promise.all([statusOf(api, first), statusOf(api, second)]))
      .toEqual(["declined", "answered"]);
  });

  test("a release is refused once the file has changed hands, and says when there was nothing to release", async () => {
    const { page, api, web, director, open, see, press } = await dashboard();
    const dialog = page.getByRole("dialog");
    await api.reserve({ paths: ["a.ts"] });
    await open("files");
    await press("Release");
    await director.reassign({ from: "api", to: "web" });
    await press("Release", dialog);
    await see("web holds a.ts now");
    expect((await director.listReservations({ all: true })).reservations).toMatchObject([{ holder: "web" }]);
    await press("Cancel");
    await page.getByRole("region", { name: "Reservations" }).getByText("web", { exact: true }).waitFor();
    await press("Release");
    await web.release();
    await press("Release", dialog);
    await see("nobody was told");
  });

  test("reassigning has no default, and marks who is offline and who asked", async () => {
    const { page, api, open, press } = await dashboard();
    await api.request({ to: "web", topic: "Do it" });
    await open("team/web");
    await press("Reassign its work…");
    const heir = page.getByLabel("Agent that takes over");
    await expect
      .poll(() => heir.locator("option").allTextContents())
      .toEqual(["Choose one", "api (offline) (it asked for the work)"]);
    expect(await heir.inputValue()).toBe("");
  });

  test("a profile sends only what was edited, outlasts Esc, and replaces nothing unseen", async () => {
    const { page, director, open, see, press } = await dashboard();
    const profile = async () => (await director.profile({ agent: "api" })).agent;
    await open("team/api");
    await page.getByLabel("Charter").fill("Mine");
    await page.keyboard.press("Escape");
    await director.profile({ agent: "api", role: "tester", charter: "Theirs" });
    await open("team/api");
    await press("Save");
    await see("so nothing was done");
    await press("Go on with mine");
    await press("Save");
    await expect.poll(profile).toMatchObject({ role: "tester", charter: "Mine" });
  });

  test("nothing moves under the pointer, so a second click closes no second question", async () => {
    const { page, api, web, open, see } = await dashboard();
    const asked = [
      await api.request({ to: "director", topic: "One?" }),
      await web.request({ to: "director", topic: "Two?" }),
    ];
    await open();
    const dismiss = page.getByRole("button", { name: "Dismiss" });
    await dismiss.first().hover();
    const [box, second] = [await dismiss.first().boundingBox(), await dismiss.last().boundingBox()];
    await page.mouse.click(box.x + 5, box.y + 5);
    await page.getByText("Objective: One?").waitFor({ state: "detached" });
    await page.mouse.click(box.x + 5, box.y + 5);
    await api.send({ to: "director", type: "request", priority: 1, body: "Urgent?" });
    await see("Urgent?");
    expect(await dismiss.first().boundingBox()).toEqual(second);
    expect(await Promise.all(asked.map((each) => statusOf(api, each).catch(() => statusOf(web, each))))).toEqual([
      "acknowledged",
      "pending",
    ]);
  });

  test("a question comes before notes, a begun reply outlasts a flood, and all notes are acknowledged at once", async () => {
    const { page, api, web, director, open, see, press } = await dashboard();
    await web.send({ to: "director", body: "An old note" });
    await open();
    await page.getByLabel("Reply to web").fill("Half a thought");
    for (let n = 0; n < 12; n++) await api.send({ to: "director", priority: 1, body: `Note ${n}` });
    const question = await api.request({ to: "director", topic: "Which port?" });
    await page.reload();
    await see("8 other messages");
    expect(await page.getByRole("article").first().innerText()).toContain("Which port?");
    expect(await page.getByLabel("Reply to web").inputValue()).toBe("Half a thought");
    await press("Acknowledge all notes");
    await see("Acknowledged 13 notes");
    expect((await director.inbox({ unacked: true })).messages).toMatchObject([{ id: question.id }]);
  });

  test("what is typed outlasts Esc, another page and a reload, until it is discarded", async () => {
    const { page, api, open, press } = await dashboard();
    const { id } = await api.send({ to: "web", body: "Hello" });
    await open(`mail/${id}`);
    await page.getByLabel("Reply to api").fill("A reply");
    await press("Compose");
    const body = page.getByRole("textbox", { name: "Message" });
    await body.fill("A letter");
    await page.keyboard.press("Escape");
    await open("team");
    await open(`mail/${id}`);
    await page.reload();
    expect(await page.getByLabel("Reply to api").inputValue()).toBe("A reply");
    await press("Compose");
    expect(await body.inputValue()).toBe("A letter");
    await press("Discard", page.getByRole("dialog"));
    await expect.poll(() => body.inputValue()).toBe("");
  });

  test("the director replies to all, sees who has read a request, and cancels it", async () => {
    const { page, api, web, director, open, see, press } = await dashboard();
    const { id } = await api.send({ to: ["web", "director"], body: "Lunch?" });
    await open(`mail/${id}`);
    await page.getByLabel("Reply to api").fill("Noon");
    await page.getByLabel("To all").check();
    await press("Reply");
    await see("Sent to 2 agents");

    const asked = await director.request({ to: ["api", "web"], topic: "Status?" });
    await web.inbox();
    await open(`mail/${asked.id}`);
    for (const text of ["api pending not seen yet", "web pending seen just now"]) await see(text);
    await press("Cancel it");
    await press("Cancel the work");
    await expect.poll(() => statusOf(director, asked)).toBe("cancelled");
  });

  test("a team is made, its slot is bound, and an agent is renamed, retired and restored", async () => {
    const { box, page, faults, director, open, see, press } = await dashboard();
    await (await claudeStandIn(box, { cwd: box.repository("docs") })).hook("SessionStart");
    const dialog = page.getByRole("dialog").last();
    await open("team");
    await press("New team");
    await dialog.getByLabel("Name").fill("crew");
    await press("Create");
    await press("Add a slot");
    await dialog.getByLabel("Name").fill("writer");
    await dialog.getByLabel("Role").fill("docs");
    await press("Add");
    await press("Bind a session");
    await dialog.getByRole("combobox").selectOption({ label: "docs (claude-code)" });
    await press("Bind");
    await see("acts as writer now");
    expect((await director.listTeams()).teams).toMatchObject([
      { slots: [{ name: "writer", role: "docs", online: true }] },
    ]);

    await open("team/api");
    await press("Rename…");
    await dialog.getByLabel("New name").fill("back");
    await press("Rename");
    await page.getByRole("heading", { name: "back", exact: true }).waitFor();
    await press("Retire…");
    await press("Retire");
    await see("Retired back");
    await open("team/back?all=1");
    await press("Restore…");
    await press("Restore");
    await see("back is back");
    expect((await director.listAgents()).agents.map(({ name }) => name)).toContain("back");
    expect(faults.filter((fault) => !fault.includes("status of 4"))).toEqual([]);
  });

  test("a board value is written, and not over one that was never seen", async () => {
    const { page, api, open, see, press } = await dashboard();
    await api.boardWrite({ key: "plan", value: "One" });
    await open("board");
    await press("Edit");
    await page.getByLabel("Value").fill("Mine");
    await api.boardWrite({ key: "plan", value: "Theirs" });
    await see("since you began to edit it");
    await press("Write");
    await page.getByRole("alert").waitFor();
    await press("Go on with mine");
    await press("Write");
    await expect.poll(async () => (await api.boardRead({ key: "plan" })).value).toBe("Mine");
  });

  test("work that has changed hands or arrived unseen is neither reassigned nor declined", async () => {
    const { page, api, director, open, see, press } = await dashboard({ agents: ["api", "web", "docs", "qa"] });
    const { id } = await api.request({ to: "web", topic: "Do it" });
    await open("work");
    await press("Reassign");
    await page.getByLabel("Agent that takes over").selectOption("docs");
    await director.reassign({ from: id, to: "qa" });
    await press("Reassign", page.getByRole("dialog"));
    await see("is with qa now");
    for (const stale of [
      () => director.retire({ agents: ["qa"], if_pending: 0 }),
      () => director.reassign({ from: "qa", to: "web", if_owed: 0 }),
    ])
      await expect(stale()).rejects.toMatchObject({ code: "version_conflict" });
  });

  test("the first key stays on show, two tabs share a draft, and a path's hidden characters are marked", async () => {
    const { page, api, open, see, press } = await dashboard();
    await api.boardWrite({ key: "b", value: "One" });
    await open("board");
    await press("Edit");
    const other = await page.context().newPage();
    await other.goto(page.url());
    await press("Edit", other);
    await page.getByLabel("Value").fill("Mine");
    await api.boardWrite({ key: "a\u202e", value: "Two" });
    await see("version 1 by api");
    await page.locator(".unseen").waitFor();
    for (const tab of [page, other]) await expect.poll(() => tab.getByLabel("Value").inputValue()).toBe("Mine");
  });

  test("lost work is put back", async () => {
    const { alice, main, box, watch } = await checkout(["alice"]);
    await alice.write("new.txt", "hers\n");
    await watch();
    box.git(main.root, "clean", "--force");
    await watch();
    const { page, open, see, press } = await dashboard({ box, agents: [] });
    await open("files");
    await press("Recover");
    await press("Recover", page.getByRole("dialog"));
    await see("new.txt is back");
    expect(main.read("new.txt")).toBe("hers\n");
  });
});
