import type { RequestHandler } from "express";
import type { Dispatcher } from "../../bus/dispatcher.js";
import { setWaking } from "../../operations/wake/set-waking.js";
import { ensureTmuxWaker } from "../../wake/start-waker.js";
import { asThePrincipal, inputOf } from "./operations.js";

/** `set_waking`, and then the process that it may call for, which a command cannot start. */
export function setWakingRoute(dispatcher: Dispatcher): RequestHandler {
  const enter = asThePrincipal(dispatcher);
  return async (request, response) => {
    const { caller } = await enter(setWaking, request, response);
    const set = await dispatcher.call(setWaking, inputOf(request), caller);
    ensureTmuxWaker(set, dispatcher.runtime);
    response.json(set);
  };
}
