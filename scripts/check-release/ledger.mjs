import assert from "node:assert/strict";

export const overMcp = (server) => (to, body) => server.call("send", { to: [to], body });
export const overCli = (cli) => (to, body) => cli("send", to, body);

/** What the senders were told, to be compared with what is stored. */
export class Ledger {
  #confirmed = [];
  #refusals = new Set();
  #attempts = 0;

  /** Each body is different, so that a doubled message shows, and so does a refused one that was stored. */
  async send(sender, to) {
    const body = `Message ${++this.#attempts}`;
    const { id } = await sender(to, body);
    this.#confirmed.push({ to, id, body });
    return id;
  }

  /** For a call of the older build: its result, or undefined if it was refused and told what to do. */
  async unlessOutdated(call) {
    try {
      return await call;
    } catch (error) {
      if (error.code !== "store_newer") throw error;
      assert.match(error.hint, /restart|upgrade/i);
      this.#refusals.add(`${error.message} ${error.hint}`);
      return undefined;
    }
  }

  /** The agent's mailbox holds what was confirmed, once each, and nothing else. */
  async checkMailbox(server, agent) {
    const { messages } = await server.call("inbox", { all: true, peek: true, limit: 1000 });
    const listed = (mail) => mail.map(({ id, body }) => `${id} ${body}`).sort();
    const expected = this.#confirmed.filter(({ to }) => to === agent);
    assert.notEqual(expected.length, 0);
    assert.deepEqual(listed(messages), listed(expected));
  }

  summary() {
    const counts = `${this.#confirmed.length} of ${this.#attempts} sends were confirmed, and each is stored once.`;
    return [counts, ...[...this.#refusals].map((words) => `Refused with: ${words}`)].join("\n");
  }
}
