import { type RequestHandler, Router } from "express";
import { diagnose } from "../../doctor/doctor.js";
import { PostbookError } from "../../errors.js";
import { requireHarness } from "../../harnesses/catalog.js";
import { setUp, withEarlierOptions } from "../../harnesses/setup/install.js";
import { writeLauncher } from "../../harnesses/setup/launcher.js";
import type { Intent } from "../../harnesses/setup/plan.js";
import { harnessStates, previewOf } from "../../harnesses/setup/preview.js";
import { onlyTheLocalDirector } from "./guards.js";
import { inputOf } from "./operations.js";

/** What is about the server's own machine, and not about the log. */
export function machineRoutes(home: string): Router {
  const change =
    (intent: Intent): RequestHandler =>
    (request, response) => {
      const { harness, dry_run = false } = inputOf(request);
      if (typeof dry_run !== "boolean")
        throw new PostbookError("invalid_input", "dry_run must be true or false.", "Nothing was changed.");
      const target = withEarlierOptions({ harness: requireHarness(String(harness)).name }, home);
      if (intent === "add" && !dry_run) writeLauncher(home);
      response.json(previewOf(setUp(target, intent, home, dry_run ? "plan" : "write")));
    };
  return Router()
    .use(["/harnesses", "/doctor"], onlyTheLocalDirector)
    .get("/harnesses", (_request, response) => void response.json({ harnesses: harnessStates(home) }))
    .post("/harnesses/install", change("add"))
    .post("/harnesses/uninstall", change("remove"))
    .get("/doctor", async (_request, response) => void response.json(await diagnose()));
}
