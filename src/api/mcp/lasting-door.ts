import type { Door } from "../../bus/door.js";
import { openDoor } from "../../bus/open-door.js";

/** A door for a process that outlives a failure to open the store, and a switch of the backend. */
export class LastingDoor {
  private opened: Promise<Door> | undefined;

  async open(): Promise<Door> {
    this.opened ??= openDoor();
    const { opened } = this;
    const forget = (): void => {
      if (this.opened === opened) this.opened = undefined;
    };
    const door = await opened.catch((error) => {
      forget();
      throw error;
    });
    if (!door.isSwitched()) return door;
    forget();
    void door.close();
    return this.open();
  }

  async ifOpen(): Promise<Door | undefined> {
    return this.opened?.catch(() => undefined);
  }
}
