import type { Door } from "../../bus/door.js";
import { openDoor } from "../../bus/open-door.js";

/** A door for a process that outlives a failure to open the store, and a switch of the backend or of its file. */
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
    // SQLite would let a new connection share the old one's view of the files.
    if (this.opened === opened) this.opened = door.close().then(() => openDoor());
    return this.open();
  }

  async ifOpen(): Promise<Door | undefined> {
    return this.opened?.catch(() => undefined);
  }
}
