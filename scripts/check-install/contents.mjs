import assert from "node:assert/strict";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";

const NEEDED = [
  /^package\.json$/,
  /^README\.md$/,
  /^LICENSE$/,
  /^dist\/THIRD-PARTY-NOTICES\.txt$/,
  /^dist\/\w+\.c?js$/,
  /^dist\/event-validators\.cjs$/,
  /^dist\/result-schemas\.json$/,
  /^dist\/plugins\/\w+\.js$/,
  /^dist\/types\/.+\.d\.ts$/,
  /^dist\/web\/[\w-]+\.(html|js|css|svg|webmanifest)$/,
];

export function checkContents({ packageFolder, run }) {
  const files = readdirSync(packageFolder, { recursive: true }).filter(
    (name) => !name.startsWith("node_modules/") && statSync(join(packageFolder, name)).isFile(),
  );
  const extra = files.filter((file) => !NEEDED.some((pattern) => pattern.test(file)));
  const missing = NEEDED.filter((pattern) => !files.some((file) => pattern.test(file)));
  assert.deepEqual({ extra, missing }, { extra: [], missing: [] });
  assert.match(run("bash", ["-c", 'eval "$(postbook completion bash)"; complete -p postbook']), /-F _postbook/);
}
