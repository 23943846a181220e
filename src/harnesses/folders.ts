// The parts of every harness, found by their files' names and keyed by their folder's. The build writes this module out.
import type { Harness } from "./harness.js";
import type { Engine } from "./launch/engine.js";
import type { Setup } from "./setup/setup.js";
import type { Waking } from "./waking.js";

function byFolder<Part>(byPath: Record<string, Part>): Record<string, Part> {
  return Object.fromEntries(Object.entries(byPath).map(([path, part]) => [path.split("/")[1], part]));
}

export const HARNESS_OF = byFolder(import.meta.glob<Harness>("./*/index.ts", { eager: true, import: "harness" }));
export const SETUP_OF = byFolder(
  import.meta.glob<Setup>(["./*/setup.ts", "!./setup/*"], { eager: true, import: "setup" }),
);
export const WAKING_OF = byFolder(import.meta.glob<Waking>("./*/waking.ts", { eager: true, import: "waking" }));
export const ENGINE_OF = byFolder(
  import.meta.glob<Engine>(["./*/engine.ts", "!./launch/*"], { eager: true, import: "engine" }),
);
