// Writes out src/harnesses/folders.ts with plain imports, so that a bundle keeps only the parts that it uses.
import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";

const PARTS = {
  HARNESS_OF: ["index.ts", "harness"],
  SETUP_OF: ["setup.ts", "setup"],
  WAKING_OF: ["waking.ts", "waking"],
  ENGINE_OF: ["engine.ts", "engine"],
};
const SHARED = ["setup", "launch"];

function listing(root, list, [file, exported]) {
  const folders = readdirSync(root).filter((name) => !SHARED.includes(name) && existsSync(join(root, name, file)));
  const imports = folders.map((name, index) => `import { ${exported} as ${list}${index} } from "./${name}/${file}";`);
  return `${imports.join("\n")}\nexport const ${list} = { ${folders.map((name, index) => `"${name}": ${list}${index}`)} };`;
}

export const harnessFolders = {
  name: "harness-folders",
  setup({ onLoad }) {
    onLoad({ filter: /src\/harnesses\/folders\.ts$/ }, ({ path }) => ({
      contents: Object.entries(PARTS)
        .map(([list, part]) => listing(dirname(path), list, part))
        .join("\n"),
    }));
  },
};
