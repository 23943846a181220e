import { randomFillSync } from "node:crypto";
import { ulid } from "ulid";

// A send needs 32 random bytes, and asking the system for them one call at a time shows in its cost.
const pool = Buffer.alloc(4096);
let used = pool.length;

function take(length: number): number {
  if (used + length > pool.length) {
    randomFillSync(pool);
    used = 0;
  }
  used += length;
  return used - length;
}

export function randomBytes(length: number): Buffer {
  const start = take(length);
  return Buffer.from(pool.subarray(start, start + length));
}

export function newId(now: number = Date.now()): string {
  return ulid(now, () => pool.readUInt8(take(1)) / 256);
}

/** The prefix lets a secret scanner, and a person, see what it is. */
export function newToken(): string {
  return `pb_${randomBytes(32).toString("base64url")}`;
}
