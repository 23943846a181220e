import { mkdtempSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { importSources } from "../import-sources.mjs";

/** Like `importSources`, for any tree. The bundle is kept in the scratch folder, so that no two runs share one. */
export function importFrom(tree, contents, scratch) {
  const folder = mkdtempSync(join(scratch.root, "bundle-"));
  symlinkSync(join(tree, "node_modules"), join(folder, "node_modules"));
  return importSources("bundle", contents, { tree, folder });
}
