import { spawn } from "node:child_process";
import { once } from "node:events";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { createScratch, POSTBOOK } from "../scratch.mjs";

const AGENTS = ["alice", "bob"];
const END = "end-of-command";

/** A step is an agent, its command, and the exit status if that is not 0. ID stands for the last message sent. */
const SCENES = [
  {
    title: "One agent asks, and the other answers",
    steps: [
      ["alice", 'postbook request bob "Which port is the API on?"'],
      ["bob", "postbook inbox"],
      ["bob", 'postbook reply ID "8080"'],
      ["alice", "postbook inbox"],
    ],
  },
  {
    title: "They keep off each other's files",
    steps: [
      ["alice", 'postbook reserve src/auth --reason "Refresh tokens"'],
      ["bob", "postbook reserve src/auth/login.ts", 1],
    ],
  },
  {
    title: "Work is handed over, and its files go with it",
    steps: [
      ["alice", 'postbook handoff bob --objective "Finish the login page" --reservations src/auth'],
      ["bob", "postbook ack ID"],
      ["alice", "postbook reservations"],
    ],
  },
];

/** It stays open between commands, since a claimed name lasts as long as its shell. */
function openShell(cwd, env) {
  const shell = spawn("bash", ["--norc"], { cwd, env, detached: true, stdio: ["pipe", "pipe", "inherit"] });
  const closed = once(shell, "close");
  const lines = createInterface(shell.stdout)[Symbol.asyncIterator]();
  return {
    async run(command, status = 0) {
      shell.stdin.write(`${command} 2>&1 </dev/null; echo ${END} $?\n`);
      const output = [];
      let { value: line } = await lines.next();
      for (; line !== undefined && !line.startsWith(END); { value: line } = await lines.next()) output.push(line);
      if (line !== `${END} ${status}`) throw new Error(`${command} did not exit with ${status}:\n${output.join("\n")}`);
      return output;
    },
    close() {
      shell.stdin.end();
      return closed;
    },
  };
}

/** Runs each scene with the built command, and gives what every step printed. */
export async function playScenes() {
  const scratch = createScratch();
  const cwd = scratch.repository("shop");
  symlinkSync(POSTBOOK, join(scratch.folder("bin"), "postbook"));
  const env = { ...scratch.env, PATH: `${join(scratch.root, "bin")}:${scratch.env.PATH}` };
  const shells = new Map(AGENTS.map((agent) => [agent, openShell(cwd, env)]));
  try {
    for (const [agent, shell] of shells) await shell.run(`postbook claim ${agent}`);
    let id;
    const scenes = [];
    for (const { title, steps } of SCENES) {
      const played = [];
      for (const [agent, template, status] of steps) {
        const command = template.replace(/\bID\b/, id);
        const output = await shells.get(agent).run(command, status);
        id = /^Sent (\w{8})/.exec(output[0])?.[1] ?? id;
        played.push({ agent, command, output, isRefused: Boolean(status) });
      }
      scenes.push({ title, steps: played });
    }
    return { agents: AGENTS, scenes };
  } finally {
    await Promise.all([...shells.values()].map((shell) => shell.close()));
    scratch.remove();
  }
}
