// Makes a process on Linux see what others have reported of macOS. It is loaded before Postbook.
const childProcess = require("node:child_process");
const fs = require("node:fs");

const { existsSync, readlinkSync } = fs;
const { spawnSync } = childProcess;

// There is no /proc, so Postbook asks `ps`, which joins arguments with spaces.
fs.existsSync = (path) => !String(path).startsWith("/proc/") && existsSync(path);

function isSystemProgram(pid) {
  const link = `/proc/${pid}/exe`;
  return existsSync(link) && /^(\/usr)?\/s?bin\/(?!node)/.test(readlinkSync(link));
}

childProcess.spawnSync = (program, words, options) => {
  if (program !== "/bin/ps") return spawnSync(program, words, options);
  // Codex's sandbox refuses a setuid program (openai/codex issues 6960 and 8104).
  if (process.env.CODEX_SANDBOX || process.env.CODEX_SANDBOX_NETWORK_DISABLED) {
    const error = Object.assign(new Error("spawnSync /bin/ps EPERM"), { code: "EPERM" });
    return { error, status: null, stdout: null, stderr: null };
  }
  // The kernel hides the variables of the system's own programs (giampaolo/psutil issue 2084).
  const isHidden = words[0] === "eww" && isSystemProgram(words.at(-1));
  return spawnSync(program, isHidden ? words.with(0, "ww") : words, options);
};
require("node:module").syncBuiltinESMExports();
