import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const CHECKOUT = fileURLToPath(new URL("../..", import.meta.url));
export const FIRST_RELEASE = "41886b8";

const FOLDER = join(CHECKOUT, "test/fixtures/releases");

/** A release's folder has the name of its git tag. The first has no tag, and is known by its commit. */
export const RELEASES = readdirSync(FOLDER).filter((name) => name === FIRST_RELEASE || /^v\d/.test(name));

export const tagOf = (tree) => `v${JSON.parse(readFileSync(join(tree, "package.json"), "utf8")).version}`;

export const frozenFile = (release, name) => join(FOLDER, release, name);
