import { afterAll } from "vitest";
import { createScratch } from "../../scripts/scratch.mjs";

// Code that runs inside the test process must not see the developer's home or a live agent's variables either.
const scratch = createScratch();
const kept = Object.entries(process.env).filter(([name]) => /^(CI$|TMPDIR$|VITEST|POSTBOOK_TEST_)/.test(name));
for (const name of Object.keys(process.env)) delete process.env[name];
Object.assign(process.env, Object.fromEntries(kept), scratch.env);
afterAll(scratch.remove);
