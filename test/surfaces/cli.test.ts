import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect, test } from "vitest";
import { buildProgram } from "../../src/cli/program.js";
import { LIMITS } from "../../src/limits.js";
import { describeWith } from "../support/needs.js";
import { HANDOFF, refusal, sandbox } from "../support/sandbox.js";
import { terminal } from "../support/terminal.js";

const HOSTILE = "a\u001b[2Jb\u001b]0;owned\u0007c\u009b31md\re\u0008f\u202eg";

async function withAgents() {
  const box = sandbox();
  const bus = await box.bus({ agents: ["alice", "bob"] });
  const lastBody = async () => (await bus.as("bob").inbox()).messages.at(-1).body;
  return { box, bus, lastBody };
}

test("--version, and examples in every command's help", async () => {
  const box = sandbox();
  const { version } = JSON.parse(readFileSync("package.json", "utf8"));
  expect(await box.cli(["--version"])).toEqual({ status: 0, stdout: `${version}\n`, stderr: "" });
  const withLeaves = (command) => (command.commands.length > 0 ? command.commands.flatMap(withLeaves) : [command]);
  for (const command of withLeaves(buildProgram())) {
    let help = "";
    command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
    expect(help).toMatch(new RegExp(`Examples:.*postbook (\\w+ )?${command.name()}`, "s"));
  }
});

test("exit status tells done, refused, wrong usage and timed out apart", async () => {
  const { box } = await withAgents();
  const commands = [
    "unread",
    "send nobody hi",
    "send",
    "send bob",
    "send bob two words",
    "sned",
    "ack",
    "wait --timeout soon",
    "wait --timeout 10ms",
  ];
  const outcomes = await Promise.all(commands.map((line) => box.cli([...line.split(" "), "--as", "alice"])));
  expect(outcomes.map(({ status }) => status)).toEqual([0, 1, 2, 2, 2, 2, 2, 2, 3]);
  expect(outcomes[0].stdout).toBe("0\n");
  expect(outcomes[1]).toMatchObject({
    stdout: "",
    stderr: expect.stringMatching(/^postbook: No agent is named "nobody"\.\n.+\n$/),
  });
  expect(outcomes[5].stderr).toContain("Did you mean send?");
  expect((await refusal(box.json(["send", "bob", "two", "words"]))).hint).toContain("Put quotes around");
});

test("a body from standard input or a file arrives as it is", async () => {
  const { box, lastBody } = await withAgents();
  await box.shell("postbook send bob - --as alice <<'END'\n- Run `touch x` on $HOME\nEND");
  expect(await lastBody()).toBe("- Run `touch x` on $HOME\n");

  const file = join(box.root, "saved on Windows.txt");
  writeFileSync(file, "\ufeffone\r\n\r\ntwo\r\n");
  const { id } = await box.json(["send", "bob", "--file", file, "--as", "alice"]);
  expect(await lastBody()).toBe("one\r\n\r\ntwo\r\n");
  expect((await box.cli(["read", id, "--as", "bob"])).stdout).toContain("\n    one\n\n    two\n");

  const body = "é".repeat(LIMITS.bodyBytes / 2);
  await box.json(["send", "bob", "-", "--as", "alice"], { input: body });
  expect((await box.json(["inbox", "--as", "bob"])).messages[0].body === body).toBe(true);
});

test("input that is endless, missing or not text is refused, and nothing is stored", async () => {
  const { box, bus } = await withAgents();
  const sendFile = (file, input) => refusal(box.json(["send", "bob", "--file", file, "--as", "alice"], { input }));
  expect((await sendFile("/dev/zero")).code).toBe("too_large");
  expect((await sendFile("absent.txt")).message).toContain("absent.txt cannot be read");
  expect((await sendFile("-", Buffer.from([0x63, 0x61, 0x66, 0xe9]))).message).toContain("not UTF-8");
  expect((await sendFile("-", "")).message).toContain("body is empty");
  expect(await bus.as("bob").unread()).toEqual({ unread: 0 });
});

test("no command prints an agent's control characters, or colour into a pipe", async () => {
  const { box, bus } = await withAgents();
  const alice = bus.as("alice");
  await alice.setStatus({ status: "working", task: HOSTILE });
  await bus.profile({ agent: "alice", charter: HOSTILE });
  const { id } = await alice.send({ to: ["bob"], subject: HOSTILE, body: `needle ${HOSTILE}` });
  await alice.handoff({ to: ["bob"], ...HANDOFF, objective: HOSTILE });

  for (const line of [
    "wait",
    "inbox --peek",
    `read ${id}`,
    "search needle",
    "agents",
    "profile alice",
    "log",
    `inspect ${id}`,
    "inbox --all --json",
    `send ${HOSTILE} x`,
  ]) {
    const { stdout, stderr } = await box.cli([...line.split(" "), "--as", "bob"]);
    expect(stdout + stderr, line).toContain("owned");
    expect((stdout + stderr).replaceAll("\n", ""), line).not.toMatch(/[\p{Cc}\u202e]/u);
  }
  expect((await box.json(["read", id, "--as", "bob"])).messages[0].subject).toBe(HOSTILE);
});

test("ack --all shows what it acknowledged unread", async () => {
  const { box, bus } = await withAgents();
  await bus.as("alice").send({ to: ["bob"], body: "x", subject: "Seen" });
  await bus.as("bob").inbox();
  await bus.as("alice").send({ to: ["bob"], body: "x", subject: "Just arrived" });
  expect((await box.cli(["ack", "--all", "--as", "bob"])).stdout).toMatch(
    /^Acknowledged 2 messages\.\nYou had not read 1 of them:\n.*\n +Just arrived\n$/,
  );
});

test("--at changes no file, and is refused by what would act or follow the log", async () => {
  const { box } = await withAgents();
  const { position } = await box.json(["overview"]);
  await box.json(["overview", "--at", "2"]);
  expect(Number(readFileSync(join(box.home, "last-look"), "utf8"))).toBe(position);

  const commands = [["config", "wake.budget", "5"], ["log", "--follow"], ["watch"], ["overview", "--watch"]];
  for (const words of commands)
    expect(await refusal(box.json([...words, "--at", "2"]))).toMatchObject({ hint: "Leave out --at." });
  expect(existsSync(join(box.home, "config.json"))).toBe(false);
});

test("the code cache clears out other builds, and no other file", async () => {
  const { box } = await withAgents();
  const [outdated, foreign] = ["cli.cjs-v20.0.0-0123456789ab", "notes.txt"].map((name) =>
    join(box.home, "cache", name),
  );
  mkdirSync(join(box.home, "cache"), { recursive: true });
  for (const path of [outdated, foreign]) writeFileSync(path, "");
  await box.json(["agents"]);
  expect([existsSync(outdated), existsSync(foreign)]).toEqual([false, true]);
});

test("an MCP server that is killed has left its code cache, and a later one adds the code of its calls", async () => {
  const { box } = await withAgents();
  const cache = join(box.home, "cache");
  const cachedBytes = () =>
    statSync(
      join(
        cache,
        readdirSync(cache).find((name) => /^mcp\.cjs.*-\w+$/.test(name)),
      ),
    ).size;
  const first = await box.mcp();
  await first.client.listTools();
  process.kill(first.pid, "SIGKILL");
  const atFirst = cachedBytes();
  await (await box.mcp()).call("send", { to: "director", body: "Hello" });
  await expect.poll(cachedBytes).toBeGreaterThan(atFirst);
});

test("log --follow prints each new event as a line of JSON", async () => {
  const { box, bus } = await withAgents();
  const send = (body) => bus.as("alice").send({ to: ["bob"], body });
  await send("before");
  const bodies = [];
  const follower = box.start("postbook", ["log", "--follow", "--json", "--type", "message.sent"]);
  createInterface(follower.stdout).on("line", (line) => bodies.push(JSON.parse(line).content.body));
  await expect.poll(() => bodies).toEqual(["before"]);
  await send("one");
  await bus.as("bob").inbox();
  await send("two");
  await expect.poll(() => bodies).toEqual(["before", "one", "two"]);
});

describeWith("tmux", ["tmux", "-V"], "on a terminal", () => {
  test("there is colour unless NO_COLOR is set, and a body's escape sequences only show", async () => {
    const { box, bus } = await withAgents();
    await bus.as("alice").send({ to: ["bob"], body: HOSTILE });
    const { type, screen, tmux } = terminal(box);
    expect(await type("echo before; postbook inbox --peek --as bob")).toMatch(
      /before\n.*alice → bob.*\n +a␛\[2Jb␛\]0;owned␇c/,
    );
    expect(tmux("display", "-p", "#{pane_title}")).not.toContain("owned");
    expect(screen("-e")).toContain("\u001b[36m");
    await type("NO_COLOR=1 postbook inbox --as bob");
    expect(screen("-e")).not.toContain("\u001b[36m");
  });
});

test("help, a closed pipe and `wake NAME` lead somewhere", async () => {
  const box = sandbox();
  await box.bus({ agents: ["alice"] });
  expect(await box.cli(["help", "team"])).toEqual(await box.cli(["team", "--help"]));
  expect((await box.cli(["help"])).stdout).toContain("Usage: postbook");
  expect(
    (await box.shell("postbook launch --help | true; postbook team 2>&1 | true; postbook nonsense 2>&1 | true")).stderr,
  ).toBe("");
  expect((await box.cli(["wake", "alice"])).stdout).toBe("No session of alice is running.\n");
  expect((await box.cli(["wake", "alcie"])).stderr).toContain("alice");
});

test.each([
  ["guard status", "postbook guard --help"],
  ["--as bob direction cards", "postbook direction --help"],
  ["direction create", "postbook direction create --help"],
  ["nonsense guard", "postbook --help"],
])("the mistake `%s` points to `%s`", async (words, help) => {
  expect((await sandbox().cli(words.split(" "))).stderr).toContain(`See \`${help}\`.`);
});

test("a table that is too wide for the screen goes on below each row, with every word whole", async () => {
  const box = sandbox();
  const bus = await box.bus({
    agents: ["alexandra"],
    cwd: box.repository("payments-service", "feature/token-refresh"),
  });
  await bus
    .as("alexandra")
    .setStatus({ status: "working", task: "Move the token refresh into the shared client library" });
  const wide = (await box.cli(["agents"])).stdout;
  const narrow = (await box.cli(["agents"], { env: { COLUMNS: "50" } })).stdout;
  expect(narrow.split("\n").filter((line) => line.length > 50)).toEqual([]);
  expect(narrow.split(/\s+/)).toEqual(expect.arrayContaining(wide.split(/\s+/).filter((word) => /[a-z]/.test(word))));
});
