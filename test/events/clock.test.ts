import fc from "fast-check";
import { expect, test } from "vitest";
import { isoTime } from "../../src/machine/clock.js";

test("a stored time is exactly what toISOString gives, from 1970 to 9999", () => {
  const milliseconds = fc.integer({ min: 0, max: Date.parse("9999-12-31T23:59:59.999Z") });
  fc.assert(
    fc.property(milliseconds, (time) => {
      expect(isoTime(time)).toBe(new Date(time).toISOString());
    }),
    { seed: 1, numRuns: 1000 },
  );
});
