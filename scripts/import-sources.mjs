import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { harnessFolders } from "./harness-folders.mjs";

/** Imports a module whose text re-exports from the TypeScript sources. It needs no build of Postbook. */
export async function importSources(name, contents, { tree = ".", folder = "node_modules/.cache/postbook" } = {}) {
  // From that folder, the bundle finds the installed packages.
  const outfile = resolve(folder, `${name}.mjs`);
  await build({
    stdin: { contents, resolveDir: tree },
    outfile,
    bundle: true,
    packages: "external",
    platform: "node",
    format: "esm",
    plugins: [harnessFolders],
    loader: { ".sql": "text", ".md": "text" },
  });
  return import(pathToFileURL(outfile));
}
