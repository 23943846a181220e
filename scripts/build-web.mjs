// Bundles the dashboard into dist/web. It loads nothing from anywhere else.
import { cpSync } from "node:fs";
import { build } from "esbuild";

export async function buildWeb() {
  const result = await build({
    entryPoints: { app: "src/web/main.tsx", style: "src/web/styles/index.css" },
    outdir: "dist/web",
    bundle: true,
    // The terminal is a chunk of its own, loaded when one is first shown.
    splitting: true,
    minify: true,
    format: "esm",
    target: "es2022",
    tsconfig: "src/web/tsconfig.json",
    metafile: true,
    logLevel: "warning",
  });
  cpSync("src/web/public", "dist/web", { recursive: true });
  return result;
}
