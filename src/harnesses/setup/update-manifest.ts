import { mkdirSync } from "node:fs";
import writeFileAtomic from "write-file-atomic";
import { type Manifest, manifestPath, readManifest } from "./manifest.js";

// Apart from reading it, which the status line does and must do quickly.
export function updateManifest(home: string, change: (manifest: Manifest) => void): void {
  const manifest = readManifest(home);
  change(manifest);
  mkdirSync(home, { recursive: true, mode: 0o700 });
  writeFileAtomic.sync(manifestPath(home), `${JSON.stringify(manifest, null, 2)}\n`, { mode: 0o600 });
}
