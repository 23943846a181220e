import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { complete } from "../../src/cli/completion/complete.js";
import { keysOf, VALUES } from "../../src/cli/completion/values.js";
import { buildProgram } from "../../src/cli/program.js";
import { describeWith } from "../support/needs.js";
import { sandbox } from "../support/sandbox.js";
import { terminal } from "../support/terminal.js";

const withPaths = (command, path = []) => [
  { command, path },
  ...command.commands.flatMap((child) => withPaths(child, [...path, child.name()])),
];
const offered = async (...words) => (await complete(buildProgram(), words)).map((line) => line.split("\t")[0]);

test("every command and every flag is offered, once", async () => {
  for (const { command, path } of withPaths(buildProgram())) {
    const flags = await offered(...path, "--");
    expect(flags).toEqual(expect.arrayContaining([...command.options.map(({ long }) => long), "--help", "--json"]));
    expect(flags).toEqual([...new Set(flags)]);
    if (command.commands.length > 0)
      expect(await offered(...path, "")).toEqual(command.commands.map((child) => child.name()));
  }
});

test("every list of values belongs to a flag or an argument that exists", () => {
  const keys = withPaths(buildProgram()).flatMap(({ command }) =>
    [...command.options, ...command.registeredArguments].flatMap((slot) => keysOf(command, slot)),
  );
  expect(Object.keys(VALUES).filter((key) => !keys.includes(key))).toEqual([]);
});

test("text is not taken for a command or a flag", async () => {
  expect(await offered("send", "bob", "")).toEqual([]);
  expect(await offered("send", "bob", "--subject", "--ty")).toEqual([]);
  expect(await offered("send", "bob", "--", "--ty")).toEqual([]);
  expect(await offered("--retry-key", "board", "wri")).toEqual([]);
  expect(await offered("sned", "")).toEqual([]);
  expect(await offered("status", "--task", "idle", "w")).toEqual(["working", "waiting"]);
});

test("a Tab makes no home and logs nothing, and an unknown shell is wrong usage", async () => {
  const box = sandbox();
  const recipients = () => box.cli(["completion", "bash", "--", "send", ""], { env: { POSTBOOK_AGENT: "new" } });
  expect((await recipients()).stdout).toBe("director\n");
  expect(existsSync(box.home)).toBe(false);
  const bus = await box.bus({ agents: ["alice"] });
  const before = await bus.log();
  expect((await recipients()).stdout).toBe("alice\ndirector\n");
  expect(await bus.log()).toEqual(before);
  expect(await box.cli(["completion", "csh"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("bash, zsh, fish"),
  });
});

const SHELLS = {
  bash: { command: "bash --norc --noprofile", setUp: `PS1='$ '; eval "$(postbook completion bash)"` },
  zsh: { command: "zsh -f", setUp: `PS1='$ '; autoload compinit; compinit -u; eval "$(postbook completion zsh)"` },
  fish: {
    command: "fish --no-config",
    setUp: "function fish_prompt; echo '$ '; end; set fish_autosuggestion_enabled 0; postbook completion fish | source",
  },
};

const COMPLETED = {
  hando: "handoff",
  "board wri": "board write",
  "--as alice sealed tru": "--as alice sealed trust",
  "handoff bob --next": "handoff bob --next-action",
  "export --format mb": "export --format mbox",
  "send repo:. --type=han": "send repo:. --type=handoff",
  "send bob 'two words' --type canc": "send bob 'two words' --type cancel",
  "status wor": "status working",
  "send al": "send alice",
  "send alice,b": "send alice,bob",
  "send bob --file no": "send bob --file notes\\ 1.md",
  "send bob --subject '$(touch ran)' --pri": "send bob --subject '$(touch ran)' --priority",
  // Backticks cannot be tried, since after one bash calls no completion function.
  'send bob "$(touch ran)" --pri': 'send bob "$(touch ran)" --priority',
};

for (const [shell, { command, setUp }] of Object.entries(SHELLS)) {
  describeWith(`${shell} and tmux`, [shell, "-c", "tmux -V"], `Tab in ${shell}`, () => {
    test("completes commands, flags, choices, agents and files, and runs none of the text", async () => {
      const box = sandbox();
      await box.bus({ agents: ["alice", "bob"] });
      writeFileSync(join(box.root, "notes 1.md"), "");
      const { tmux, screen } = terminal(box, { command });
      const lines = () => screen().replace(/ +$/gm, "").split("\n");
      tmux("send-keys", "-l", `${setUp}; clear; echo ready\r`);
      await expect.poll(lines).toContain("ready");
      for (const [typed, completed] of Object.entries(COMPLETED)) {
        tmux("send-keys", "-l", `postbook ${typed}\t`);
        await expect.poll(lines).toContain(`$ postbook ${completed}`);
        tmux("send-keys", "C-u");
      }
      tmux("send-keys", "-l", "postbook wake \t\t");
      await expect.poll(screen).toMatch(/disable.*resume|resume.*disable/s);
      expect(existsSync(join(box.root, "ran"))).toBe(false);
    });
  });
}
