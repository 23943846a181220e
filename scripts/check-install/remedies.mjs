import assert from "node:assert/strict";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";

function removeAddons(folder) {
  for (const name of readdirSync(folder, { recursive: true })) if (name.endsWith(".node")) rmSync(join(folder, name));
}

export function checkRemedies({ packageFolder, postbook }) {
  removeAddons(join(packageFolder, "node_modules/@lydell"));
  try {
    assert.throws(() => postbook("launch", "worker", "--", "true"), {
      status: 1,
      stderr: /^postbook: .*terminal driver.*install Postbook again.*\n/,
    });
  } finally {
    postbook("serve", "--stop");
  }

  removeAddons(join(packageFolder, "node_modules/better-sqlite3"));
  assert.throws(() => postbook("agents"), {
    status: 1,
    stderr: /^postbook: The SQLite driver .* Run: npm run \S+ --prefix '.*my prefix.*better-sqlite3'\n$/,
  });
}
