// Makes the README's recording from a real run, in a scratch home. An argument names another file to write.
import { writeFileSync } from "node:fs";
import { playScenes } from "./recording/scenes.mjs";
import { animatedSvg } from "./recording/svg.mjs";

const [file = "docs/recording.svg"] = process.argv.slice(2);
writeFileSync(file, animatedSvg(await playScenes()));
console.log(`Wrote ${file}`);
