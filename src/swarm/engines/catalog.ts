import type { EngineName } from "../../events/catalog.js";
import type { Engine } from "./engine.js";

export const ENGINE_CATALOG: Partial<Record<EngineName, Engine>> = {};
