import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const CHECKOUT = fileURLToPath(new URL("../..", import.meta.url));
export const FIRST_RELEASE = "41886b8";

const FOLDER = join(CHECKOUT, "test/fixtures/releases");

/** A release is known by its commit, which is also the name of its folder. */
export const RELEASES = readdirSync(FOLDER).filter((name) => /^[0-9a-f]+$/.test(name));

export const frozenFile = (release, name) => join(FOLDER, release, name);
