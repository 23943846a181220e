import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished } from "vitest";
import { reportOf } from "../../src/harnesses/callers.js";
import { editing, reading, running, writing } from "../../src/harnesses/tool-calls.js";
import { faultsSince } from "../../src/machine/faults.js";
import { watchChanges } from "../../src/operations/changes/keep-up.js";
import { answerHook } from "../../src/wake/answer-hook.js";
import { sandbox } from "./sandbox.js";

/** Longer than a tick of the file system's clock, as the time between two real hooks always is. */
const tick = () => sleep(15);

export const numbered = (count, word = "line") =>
  Array.from({ length: count }, (_, index) => `${word} number ${index + 1}\n`).join("");

export const FILES = {
  "a.txt": numbered(20),
  "b.txt": numbered(20),
  "src/c.txt": numbered(20),
  ".gitignore": "*.log\n",
};

/** A folder as a person uses it, with no hook. */
export function folderOf(box, root) {
  const env = { ...box.env, GIT_AUTHOR_NAME: "A", GIT_AUTHOR_EMAIL: "a@example.com", GIT_EDITOR: "true" };
  Object.assign(env, { GIT_COMMITTER_NAME: "A", GIT_COMMITTER_EMAIL: "a@example.com" });
  return {
    root,
    env,
    git: (...args) => execFileSync("git", args, { cwd: root, env, encoding: "utf8", stdio: "pipe" }),
    sh: (script) => spawnSync("bash", ["-c", script], { cwd: root, env, encoding: "utf8" }),
    read: (path) => (existsSync(join(root, path)) ? readFileSync(join(root, path), "utf8") : null),
    write(path, content) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), content);
    },
    worktree(name) {
      this.git("worktree", "add", "-q", "-b", name, join(box.root, name));
      return folderOf(box, join(box.root, name));
    },
  };
}

export function repositoryIn(box, files = FILES, name = "shop") {
  const main = folderOf(box, box.folder(name));
  main.git("init", "-q", "-b", "main");
  for (const [path, content] of Object.entries(files)) main.write(path, content);
  main.git("add", "-A");
  main.git("commit", "-q", "--allow-empty", "-m", "First");
  return main;
}

/** Agents in a real repository, whose tools run between the hooks that a harness would fire. The test is the watcher. */
export async function checkout(names, { files, settings, allowsFaults } = {}) {
  const box = sandbox();
  const main = repositoryIn(box, files);
  const configure = (more) => {
    mkdirSync(box.home, { recursive: true });
    writeFileSync(join(box.home, "config.json"), JSON.stringify({ "notify.desktop": false, ...more }));
  };
  configure(settings);
  const bus = await box.bus();
  const director = bus.as("director", { cwd: main.root });
  const watch = async () => {
    await tick();
    await bus.door.call(watchChanges, ["poll", "look", "compare"]);
  };
  const faults = () => faultsSince(0, box.home).map(({ message }) => message);
  if (!allowsFaults) onTestFinished(() => expect(faults()).toEqual([]));
  await bus.door.call({ kind: "task", run: (_, { ledger }) => ledger() });
  await watch();
  let sessions = 0;

  async function start(name, folder = main) {
    const session = { harness: "pi", key: `s${++sessions}`, conversation: `of-${name}` };
    const caller = { surface: "hook", fixedName: name, cwd: folder.root, session };
    async function hook(moment, state, more) {
      const event = { moment, state, reply: (answer) => answer, ...more };
      let answer = {};
      await tick();
      await answerHook(event, { ...caller, activity: reportOf(event) }, bus.door, (said) => {
        answer = said;
      });
      await tick();
      return answer;
    }
    const begin = (call) => hook("aside", "busy", { starting: call });
    const finish = (call) => hook("boundary", "busy", { finished: [call] });
    /** What the hooks said. The tool does not run if it was denied. */
    async function use(call, work) {
      const { deny, context: warning } = await begin(call);
      if (deny) return { deny };
      work();
      return { warning, said: (await finish(call)).context };
    }
    const briefing = (await hook("start", "idle")).context;
    return Object.assign(bus.as(name, { cwd: folder.root }), {
      ...{ briefing, hook, begin, finish, folder },
      write: (path, content) => use(writing(path, { path, content }), () => folder.write(path, content)),
      edit: (path, from, to) =>
        use(editing(path, { path, from, to }), () => folder.write(path, folder.read(path).replace(from, to))),
      view: (path) => finish(reading(path)),
      /** The watcher has its turn afterwards, unless the next thing is to come sooner than that. */
      async run(command, { isWatched = true } = {}) {
        const outcome = await use(running(command), () => folder.sh(command));
        if (isWatched) await watch();
        return outcome;
      },
      told: async () => (await hook("boundary", "busy")).context,
      leave: () => hook("end"),
    });
  }

  const agents = {};
  for (const name of names) agents[name] = await start(name);
  return {
    ...agents,
    ...{ box, bus, main, director, configure, start, watch, faults },
    changes: async (input) => (await director.listChanges(input)).changes.map(({ path, agent }) => `${path}: ${agent}`),
    events: async (type) => (await director.log({ type, limit: 1000 })).events,
  };
}
