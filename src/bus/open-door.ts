import { Dispatcher } from "./dispatcher.js";
import type { Door } from "./door.js";
import type { RuntimeOptions } from "./runtime.js";

export function openDoor(options: RuntimeOptions = {}): Promise<Door> {
  return Dispatcher.open(options);
}
