import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { describeWith } from "../support/needs.js";
import { HANDOFF, refusal, sandbox } from "../support/sandbox.js";

const BODIES = [
  "From here on\n>From there\n\nFrom me",
  '=HYPERLINK("http://example.com")',
  ' \n@SUM(1), with "quotes"; and a comma\r\nand CRLF \n',
  `会議 🚀 \u2028 ${"long ".repeat(400)}`,
];
const SUBJECT = "Élan\r\nBcc: someone@example.com =?x?=";

async function lived() {
  const box = sandbox();
  const bus = await box.bus({ agents: ["alice", "bob"], cwd: box.repository("api") });
  await bus.register("carol", { cwd: box.repository("web") });
  const [alice, bob] = [bus.as("alice"), bus.as("bob")];
  const first = await alice.send({ to: "bob", subject: SUBJECT, body: BODIES[0], priority: -1, retry_key: "k" });
  let last = first;
  for (const body of BODIES.slice(1)) last = await bob.reply({ id: last.id, body });
  await bus.as("carol").handoff({ to: "director", ...HANDOFF });
  await alice.reserve({ paths: ["src"], reason: "Why" });
  await bus.redact({ id: (await alice.send({ to: "bob", body: "Oops" })).id, reason: "A slip" });
  const exported = async (...args) => {
    const file = join(box.root, `export-${args.length}`);
    writeFileSync(file, (await box.cli(["export", ...args])).stdout);
    return file;
  };
  return { box, bus, first, exported };
}

const linesOf = (file) => readFileSync(file, "utf8").trimEnd().split("\n");

test("an import gives the same log, hashes and views, also from a file with a BOM, CRLF, comments and blank lines", async () => {
  const { box, exported } = await lived();
  const file = await exported();
  const original = readFileSync(file, "utf8");
  writeFileSync(file, `\ufeff// From the old laptop\r\n# Keep\r\n${original.replaceAll("\n", "\r\n\r\n")}`);
  const copy = sandbox();
  const running = await copy.bus();
  expect((await copy.json(["import", file])).head).toEqual((await box.json(["verify"])).head);
  expect((await copy.cli(["export"])).stdout).toBe(original);
  for (const query of [["inbox", "--of", "bob"], ["search", "quotes"], ["reservations", "--all"], ["verify"]]) {
    expect(await copy.json([...query, "--as", "director"])).toEqual(await box.json([...query, "--as", "director"]));
  }
  const repeated = await running
    .as("alice")
    .send({ to: "bob", subject: SUBJECT, body: BODIES[0], priority: -1, retry_key: "k" });
  expect(repeated.duplicate).toBe(true);
  expect((await refusal(copy.json(["import", file]))).message).toContain("already holds");
});

test.each([
  ["a changed body", (lines) => lines.with(9, lines[9].replace("here on", "here in")), /Line 10 .*digest/],
  ["changed data", (lines) => lines.with(1, lines[1].replace("alice", "mallory")), /Line 2 .*hash/],
  ["a missing line", (lines) => lines.toSpliced(4, 1), /Line 5 .*Event 5 is missing/],
  ["a torn line", (lines) => [...lines.slice(0, -1), lines.at(-1).slice(0, 50)], /Line \d+ .*not JSON/],
  ["an erasure with no redaction", (lines) => lines.slice(0, -1), /no redaction names it/],
  ["another kind of file", () => ["[]"], /Line 1 .*seq/],
  ["nothing", () => [], /no events/],
])("an export with %s is refused by verify and by import, which stores nothing", async (_what, change, message) => {
  const file = await (await lived()).exported();
  writeFileSync(file, change(linesOf(file)).join("\n"));
  const copy = sandbox();
  expect((await refusal(copy.json(["verify", file]))).message).toMatch(message);
  expect((await refusal(copy.json(["import", file]))).message).toMatch(message);
  expect([
    (await copy.json(["verify"])).events,
    readdirSync(copy.home).filter((name) => name.includes("import")),
  ]).toEqual([1, []]);
});

test("filters select, a selection verifies but does not import, and an agent exports only its own mail", async () => {
  const { box, first, exported } = await lived();
  const types = async (...args) => linesOf(await exported(...args)).map((line) => JSON.parse(line).type);
  expect(await types("--thread", first.id, "--type", "message.sent")).toHaveLength(4);
  expect(await types("--repo", "web")).toEqual([
    "agent.registered",
    "repository.registered",
    "agent.moved",
    "message.sent",
  ]);
  expect(await types("--type", "handoff", "--since", "1h")).toEqual(["message.sent"]);
  expect(await types("--as", "carol", "--type", "message")).toEqual(["message.sent"]);
  expect((await box.cli(["export", "--until", "1h"])).stdout).toBe("");
  const file = await exported("--agent", "bob");
  expect(await box.json(["verify", file])).toMatchObject({ ok: true, filtered: true });
  expect((await refusal(sandbox().json(["import", file]))).message).toContain("filtered");
});

test("a saved head catches a cut-off tail and a rewritten chain, and a backup is whole and private", async () => {
  const { box, bus } = await lived();
  const copy = sandbox();
  const { file } = await box.json(["backup", join(copy.folder(".postbook"), "postbook.db")]);
  const early = (await bus.verify()).head;
  await bus.as("alice").send({ to: "bob", body: "After the backup" });
  const late = (await bus.verify()).head;
  const against = (which, { seq, hash }) => which.json(["verify", "--head", `${seq}:${hash}`]);

  expect([(await against(box, early)).ok, (await against(copy, early)).ok, statSync(file).mode & 0o777]).toEqual([
    true,
    true,
    0o600,
  ]);
  expect((await refusal(against(copy, late))).message).toContain("cut off");
  await copy.json(["send", "bob", "Another past", "--as", "alice"]);
  expect((await refusal(against(copy, late))).message).toContain("rewritten");
  expect((await refusal(box.json(["backup", file]))).message).toContain("exists already");
  expect([(await refusal(box.json(["backup", "no/such/folder"]))).code, existsSync(join(box.root, "no"))]).toEqual([
    "invalid_input",
    false,
  ]);
});

describeWith("python3", ["python3", "--version"], "Python reads", () => {
  const python = async (box, script, file) => JSON.parse((await box.run("python3", ["-c", script, file])).stdout);

  test("the mbox as threads, with every body exact", async () => {
    const { box, exported } = await lived();
    const script = `
import email, email.policy, json, mailbox, sys
box = mailbox.mbox(sys.argv[1], factory=lambda f: email.message_from_bytes(f.read(), policy=email.policy.default))
print(json.dumps([{**{k: str(v) for k, v in m.items()}, "body": m.get_payload(decode=True).decode(), "defects": len(m.defects)} for m in box]))`;
    const mails = await python(box, script, await exported("--format", "mbox"));
    expect(mails.map(({ body }) => body)).toEqual([
      ...BODIES,
      expect.stringContaining("Objective: Refresh tokens"),
      "[erased]",
    ]);
    expect(mails[0]).toMatchObject({
      Subject: SUBJECT.replace("\r\n", " "),
      From: "alice <alice@postbook.invalid>",
      defects: 0,
    });
    expect(mails.filter((mail) => "Bcc" in mail)).toEqual([]);
    expect(mails[2]).toMatchObject({
      "In-Reply-To": mails[1]["Message-ID"],
      References: `${mails[0]["Message-ID"]} ${mails[1]["Message-ID"]}`,
    });
    expect(mails[2].Subject).toMatch(/^Re: Élan/);
  });

  test("the CSV, in which no cell is a formula", async () => {
    const { box, bus, exported } = await lived();
    const script =
      'import csv, json, sys; print(json.dumps(list(csv.DictReader(open(sys.argv[1], newline="", encoding="utf-8-sig")))))';
    const rows = await python(box, script, await exported("--format", "csv"));
    expect(rows).toHaveLength((await bus.verify()).events);
    const bodies = rows.filter(({ message_type }) => message_type === "note").map(({ body }) => body);
    expect(bodies).toEqual([BODIES[0], `'${BODIES[1]}`, `'${BODIES[2]}`, BODIES[3], "[erased]"]);
    expect(rows.flatMap(Object.values).filter((cell) => /^\s*[=+\-@]/.test(cell))).toEqual(["-1"]);
  });
});
