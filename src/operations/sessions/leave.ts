import type { Draft } from "../../events/event.js";
import { internal } from "../operation.js";
import { end, openSession } from "./binding.js";

/** Ends the session with this key, when its program exits. */
export const leave = internal("leave", (key: string, { tables }): Draft[] => {
  const session = openSession(tables, key);
  return session ? [end(session, "closed")] : [];
});
