import { type Rate, RELAY_LIMITS } from "./limits.js";

/** Counts requests over exactly the last `seconds`, where express-rate-limit has only fixed windows. */
export class SlidingWindow {
  /** The key that was counted longest ago comes first. */
  private readonly times = new Map<string, number[]>();

  constructor(
    private readonly rate: Rate,
    private readonly maxKeys: number = RELAY_LIMITS.rateKeys,
  ) {}

  get size(): number {
    return this.times.size;
  }

  hasRoom(key: string, now: number): boolean {
    return this.recent(key, now).length < this.rate.requests;
  }

  count(key: string, now: number): void {
    const times = [...this.recent(key, now), now];
    this.times.delete(key);
    this.times.set(key, times);
    this.forget(now);
  }

  /** When there are too many keys the oldest go, since refusing new ones would let a flood shut everyone out. */
  forget(now: number): void {
    for (const key of this.times.keys()) {
      if (this.times.size <= this.maxKeys && this.recent(key, now).length > 0) return;
      this.times.delete(key);
    }
  }

  private recent(key: string, now: number): number[] {
    return (this.times.get(key) ?? []).filter((time) => now - time < this.rate.seconds);
  }
}
