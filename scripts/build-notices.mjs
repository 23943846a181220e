// The licences of bundled libraries ask that their notices go wherever their code does.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { filesIn } from "./derived-modules.mjs";

function packagesIn(build) {
  return filesIn(build).flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []);
}

/** Some packages keep theirs at the end of the README. */
function licenceTexts(folder) {
  const read = (pattern) =>
    readdirSync(folder)
      .filter((file) => pattern.test(file))
      .map((file) => readFileSync(join(folder, file), "utf8").trim());
  const texts = read(/^(licen[cs]e|copying|notice)/i);
  return texts.length > 0 ? texts : read(/^readme\.md$/i).flatMap((text) => /^Copyright .*/ms.exec(text)?.[0] ?? []);
}

function noticeOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  // It comes without the licence of the repository that it shares with xterm.js itself.
  const texts = licenceTexts(folder.replace(/@xterm\/headless$/, "@xterm/xterm"));
  if (texts.length === 0) throw new Error(`${folder} is bundled, and has no licence text. Use another library.`);
  return [`${name} ${version} (${license})`, ...texts].join("\n\n");
}

/** `builds` are esbuild's results, each with its metafile. */
export function buildNotices(builds) {
  const notices = [...new Set(builds.flatMap(packagesIn))].map(noticeOf).sort();
  const parts = ["The files in this folder include code from these libraries.", ...new Set(notices)];
  writeFileSync("dist/THIRD-PARTY-NOTICES.txt", `${parts.join(`\n\n${"-".repeat(80)}\n\n`)}\n`);
}
