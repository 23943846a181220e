import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { refusal, sandbox } from "../support/sandbox.js";

async function checkout() {
  const box = sandbox();
  const shop = box.repository("shop");
  const bus = await box.bus({ agents: ["outsider"] });
  const slots = [
    { name: "planner", repo: shop, role: "lead", charter: "Plan; write no code.", harness: "codex" },
    { name: "builder", repo: shop },
  ];
  await bus.defineTeam({ name: "checkout", work_item: "acme/shop#7", slots });
  return { box, shop, bus, slots, outsider: bus.as("outsider") };
}

test("two slots share a repository, and a bound session gets its charter and waiting mail, also after a restart", async () => {
  const { box, shop, bus, outsider } = await checkout();
  await outsider.send({ to: ["planner"], body: "Waiting for you" });
  for (const round of [1, 2]) {
    const session = await box.mcp({ cwd: shop, env: { POSTBOOK_AGENT: `visitor${round}` } });
    await session.call("reserve", { paths: [`file${round}`] });
    await box.json(["team", "bind", "planner", `visitor${round}`]);
    expect((await session.call("whoami")).agent).toMatchObject({
      name: "planner",
      team: "checkout",
      charter: "Plan; write no code.",
    });
    expect((await session.call("inbox", { all: true })).messages.at(-1).body).toBe("Waiting for you");
    expect((await session.call("list_reservations")).reservations.at(-1).holder).toBe("planner");
    expect((await refusal(session.call("whoami", { name: "other" }))).code).toBe("forbidden");
    await session.close();
  }
  expect((await bus.listAgents({ team: "checkout" })).agents.map(({ name, repo }) => `${name} ${repo}`)).toEqual([
    "builder shop",
    "planner shop",
  ]);
});

test("no claim, as or variable takes a slot, and only the director changes teams", async () => {
  const { box, shop, bus, outsider } = await checkout();
  const session = await box.mcp({ cwd: shop });
  const named = await box.mcp({ cwd: shop, env: { POSTBOOK_AGENT: "planner" } });
  const attempts = [
    () => session.call("whoami", { name: "planner", force: true }),
    () => session.call("inbox", { as: "planner" }),
    () => named.call("inbox", { as: "planner" }),
    () => box.json(["claim", "planner", "--force"]),
    () => box.json(["inbox"], { env: { POSTBOOK_AGENT: "planner" } }),
    () => bus.as("planner").inbox(),
    () => outsider.defineTeam({ name: "coup" }),
    () => outsider.bindSlot({ slot: "planner", session: "outsider" }),
  ];
  for (const attempt of attempts) expect((await refusal(attempt())).code, String(attempt)).toBe("forbidden");
});

test("binding needs force for a slot that is taken or lies in another repository", async () => {
  const { box, shop, bus } = await checkout();
  const first = await box.mcp({ cwd: shop, env: { POSTBOOK_AGENT: "first" } });
  await box.mcp({ env: { POSTBOOK_AGENT: "elsewhere" } });
  await bus.bindSlot({ slot: "planner", session: "first" });
  expect((await refusal(bus.bindSlot({ slot: "builder", session: "elsewhere" }))).message).toContain("belongs in shop");
  expect((await refusal(bus.bindSlot({ slot: "planner", session: "elsewhere" }))).code).toBe("name_taken");
  await bus.bindSlot({ slot: "planner", session: "elsewhere", force: true });
  expect((await refusal(first.call("inbox"))).message).toContain("taken over the name planner");
});

test("a team and its work item are audiences, and a later slot gets no earlier broadcast", async () => {
  const { bus, outsider } = await checkout();
  const reached = async (to) => (await outsider.send({ to, body: "Hello" })).recipients.map(({ name }) => name).sort();
  expect(await reached("team:checkout")).toEqual(["builder", "planner"]);
  expect(await reached("work:acme/shop#7")).toEqual(["builder", "planner"]);
  await bus.defineTeam({ name: "checkout", slots: [{ name: "tester", repo: "shop" }] });
  expect((await bus.inbox({ as: "director", of: "tester" })).messages).toEqual([]);

  await bus.removeTeam({ team: "checkout" });
  expect((await refusal(reached("team:checkout"))).code).toBe("not_found");
  expect((await bus.as("planner").inbox()).messages[0].to).toEqual(["team:checkout"]);
});

test("a definition is idempotent, and a faulty one stores nothing", async () => {
  const { bus, slots } = await checkout();
  const { position } = await bus.log();
  await bus.defineTeam({ name: "checkout", slots, replace: true });
  const fault = async (...given) => (await refusal(bus.defineTeam({ name: "other", slots: given }))).message;
  expect(await fault({ name: "a" }, { name: "A" })).toContain("Two slots are named a");
  expect(await fault({ name: "planner" })).toContain("already a slot of the team checkout");
  expect(await fault({ name: "a", repo: "nowhere" })).toContain("neither a known repository nor a folder");
  expect(await fault({ name: "a", harness: "emacs" })).toContain("claude-code");
  expect((await bus.log()).position).toBe(position);
});

test("a retired agent becomes a slot only once it is restored", async () => {
  const { bus } = await checkout();
  const add = () => bus.defineTeam({ name: "checkout", slots: [{ name: "outsider" }] });
  await bus.retire({ agents: ["outsider"] });
  expect((await refusal(add())).message).toBe("outsider is retired.");
  await bus.restore({ agents: ["outsider"] });
  expect((await add()).team.slots.map(({ name }) => name)).toContain("outsider");
});

test("a file with a BOM, CRLF and comments defines the whole team, from where it lies", async () => {
  const { box } = await checkout();
  const file = join(box.folder("teams"), "checkout.json");
  const text = `{\n// Ours\n"name": "checkout",\n\n"slots": [{"name": "tester", "repo": "../shop"}, {"name": "planner"},]}`;
  writeFileSync(file, `\ufeff${text.replaceAll("\n", "\r\n")}`);
  expect((await box.json(["team", "create", "--file", file])).team.slots).toMatchObject([
    { name: "planner", role: "lead" },
    { name: "tester", repo: "shop" },
  ]);
  writeFileSync(file, text.replace('"tester",', '"tester"'));
  expect((await refusal(box.json(["team", "create", "--file", file]))).message).toContain("line 5");
});
