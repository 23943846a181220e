import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { Router } from "express";
import type { Runtime } from "../../bus/runtime.js";
import { resolveTyped } from "../../bus/survey.js";
import { PostbookError } from "../../errors.js";
import { isOnPath } from "../../harnesses/setup/catalog.js";
import * as roster from "../../projections/roster.js";
import { Directions } from "../../swarm/directions.js";
import { ENGINE_CATALOG } from "../../swarm/engines/catalog.js";
import { listRecordings } from "../../swarm/recordings.js";
import { onlyTheLocalDirector } from "./guards.js";
import { inputOf } from "./operations.js";

/** The parts of swarms that are files, git and programs on the server's machine. */
export function swarmRoutes(runtime: Runtime): Router {
  const { store, home } = runtime;
  const directions = new Directions(runtime);
  return Router()
    .use(["/engines", "/recordings", "/directions"], onlyTheLocalDirector)
    .get("/engines", async (_request, response) => {
      const worktrees = await store.read(() => roster.all(store.tables).flatMap(({ worktree }) => worktree ?? []));
      const engines = Object.entries(ENGINE_CATALOG).map(([name, { command }]) => ({
        name,
        present: isOnPath(command),
      }));
      response.json({ engines, folders: [...new Set(worktrees)].filter(existsSync).sort() });
    })
    .get("/recordings", (_request, response) => void response.json({ recordings: listRecordings(home.path) }))
    .get("/recordings/:id", (request, response) => {
      const recording = listRecordings(home.path).find(({ id }) => id === request.params.id);
      if (!recording)
        throw new PostbookError("not_found", "There is no such recording.", "GET /recordings lists them.");
      response.type("application/x-asciicast").sendFile(recording.path, { dotfiles: "allow" });
    })
    .post("/directions", async (request, response) => {
      const { name, cwd } = inputOf(request);
      if (typeof name !== "string" || typeof cwd !== "string")
        throw new PostbookError("invalid_input", "A direction needs name and cwd.", "Give both as text.");
      response.json(await directions.create(name, resolveTyped(homedir(), cwd)));
    })
    .get(
      "/directions/:name/diff",
      async ({ params }, response) => void response.json(await directions.diff(params.name)),
    )
    .post(
      "/directions/:name/merge",
      async ({ params, body }, response) =>
        void response.json(await directions.merge(params.name, body?.commit === true)),
    )
    .post(
      "/directions/:name/remove",
      async ({ params }, response) => void response.json(await directions.remove(params.name)),
    );
}
