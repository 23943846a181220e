import type { PublicKeys } from "./keys.js";

/** The texts that a client signs and a relay verifies. Names and addresses are in lower case, and times in seconds. */
export const STATEMENTS = {
  claim: (name: string, keys: PublicKeys, ts: number): string =>
    `xod-register|${name}|${keys.sign_pub}|${keys.box_pub}|${ts}`,
  request: (method: string, path: string, name: string, ts: number): string =>
    `xod-relay|${method}|${path}|${name}|${ts}`,
  register: (address: string, endpoint: string, keys: PublicKeys, ts: number): string =>
    `xod-dir-register|${address}|${endpoint}|${keys.sign_pub}|${keys.box_pub}|${ts}`,
  challenge: (id: string, challenge: string, address: string): string =>
    `xod-dir-challenge|${id}|${challenge}|${address}`,
  heartbeat: (address: string, ts: number): string => `xod-dir-heartbeat|${address}|${ts}`,
};
