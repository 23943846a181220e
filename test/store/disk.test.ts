import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { describeWith } from "../support/needs.js";
import { refusal, sandbox } from "../support/sandbox.js";

const PRIVATE_MOUNTS = ["--map-root-user", "--mount"];

/** Runs `hurt`, two commands and `heal`, with the home on a small disk that no other process can see. */
async function onOwnDisk(hurt, heal) {
  const script = `
    mkdir disk && mount -t tmpfs -o size=4m tmpfs disk && export POSTBOOK_HOME=$PWD/disk/home POSTBOOK_AGENT=alice
    postbook send alice first > /dev/null
    ${hurt}
    head -c 900000 /dev/zero | tr '\\0' x | postbook send alice - --json --retry-key k 2>&1; echo $?
    ${heal}
    postbook unread
    postbook send alice second --json --retry-key k
    postbook verify --json`;
  const { stdout } = await sandbox().run("unshare", [...PRIVATE_MOUNTS, "bash", "-c", script]);
  const [{ error }, status, unread, retried, verified] = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect([error.code, status, unread, retried.duplicate, verified.ok]).toEqual([
    "store_unavailable",
    1,
    1,
    false,
    true,
  ]);
  return error;
}

describeWith("unshare", ["unshare", ...PRIVATE_MOUNTS, "true"], "a disk that refuses", () => {
  test("a short torture loses nothing: kills, a full disk, a rebuild and an export", async () => {
    const torture = fileURLToPath(new URL("../../scripts/torture.mjs", import.meta.url));
    const { stdout, stderr } = await sandbox().run(process.execPath, [torture, "32"]);
    expect([stderr, JSON.parse(stdout || "{}")]).toEqual(["", expect.objectContaining({ kills: 32, verified: true })]);
  });

  test.each([
    ["before the store is opened", "cat /dev/zero > disk/filler 2> /dev/null"],
    ["in the middle of a write", "cat /dev/zero > disk/filler 2> /dev/null; truncate -s -300K disk/filler"],
  ])("full %s", async (_when, fill) => {
    expect(await onOwnDisk(fill, "rm disk/filler")).toMatchObject({
      message: expect.stringMatching(/disk .* is full\. Nothing was stored/),
      hint: expect.stringContaining("Free some space"),
    });
  });

  test("read-only", async () => {
    expect(await onOwnDisk("mount -o remount,bind,ro disk", "mount -o remount,bind,rw disk")).toMatchObject({
      message: expect.stringMatching(/is read-only .* Nothing was stored/),
      hint: expect.stringContaining("writable roots"),
    });
  });
});

test("a home that is a file is named as such, and an MCP server lives to say so", async () => {
  const box = sandbox();
  const env = { POSTBOOK_HOME: join(box.root, "file") };
  writeFileSync(env.POSTBOOK_HOME, "");
  const expected = { code: "store_unavailable", message: `${env.POSTBOOK_HOME} is not a folder.` };
  expect(await refusal(box.json(["agents"], { env }))).toMatchObject(expected);
  expect(await refusal((await box.mcp({ env })).call("inbox"))).toMatchObject(expected);
});
