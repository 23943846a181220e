import { DIRECTOR, SYSTEM } from "../events/catalog.js";
import type { Actor } from "../operations/context.js";

export const SYSTEM_ACTOR: Actor = { id: SYSTEM, kind: "system", session: null };
export const DIRECTOR_ACTOR: Actor = { id: DIRECTOR, kind: "director", session: null };
