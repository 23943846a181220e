import { expect, test } from "vitest";
import * as OPERATIONS from "../../src/operations/catalog.js";
import { parseInput } from "../../src/operations/input/parse.js";
import { durationSeconds } from "../../src/operations/input/time.js";
import { refused } from "../support/decisions.js";
import { HANDOFF } from "../support/sandbox.js";

const { send, inbox } = OPERATIONS;

test("a field is read by its declared type, and a string field never is", () => {
  const sloppy = {
    to: '["bob", "carol"]',
    body: '["2"]',
    subject: "true",
    type: " Request ",
    priority: "2",
    reply_to: null,
  };
  expect(parseInput(send, sloppy)).toEqual({
    to: ["bob", "carol"],
    body: '["2"]',
    subject: "true",
    type: "request",
    priority: 2,
  });
  expect(parseInput(send, { to: "[bob", body: "a\ud800b" })).toEqual({ to: ["[bob"], body: "a\ufffdb" });
  expect(parseInput(inbox, { all: "TRUE", peek: "false" })).toEqual({ all: true, peek: false });
});

test("an empty item of an optional list is absent, unless it has a meaning or the call would do more without it", () => {
  const { handoff, wait, launch, resume, retire, reserve } = OPERATIONS;
  const sent = { to: ["bob"], ...HANDOFF };
  expect(parseInput(handoff, { ...sent, after: [""], reservations: ["", "a"] })).toEqual({
    ...sent,
    reservations: ["a"],
  });
  expect(parseInput(wait, { keys: '[""]' })).toEqual({});
  expect(parseInput(launch, { name: "a", command: ["echo", ""] }).command).toEqual(["echo", ""]);
  for (const operation of [resume, retire]) expect(parseInput(operation, { agents: [""] })).toEqual({ agents: [""] });
  expect(() => parseInput(reserve, { paths: [""] })).toThrow(/is empty/);
});

test.each([
  [{ to: "bob", body: "x", urgent: true }, "invalid_input", /unknown field, "urgent"/],
  [{ to: "bob" }, "invalid_input", /lacks body/],
  [{ to: "bob", body: 42 }, "invalid_input", /body must be string/],
  [{ to: [], body: "x" }, "invalid_input", /to is empty/],
  [{ to: "bob", body: "x", priority: " " }, "invalid_input", /priority must be integer/],
  [{ to: "bob", body: "x", type: "memo" }, "invalid_input", /note, request, result, handoff, cancel/],
  [{ to: "bob", body: "x", subject: "s".repeat(201) }, "too_large", /200 characters/],
  [{ to: Array(101).fill("bob"), body: "x" }, "too_large", /100 items/],
  ["text", "invalid_input", /must be object/],
])("refuses %#: %s", (input, code, message) => {
  expect(() => parseInput(send, input)).toThrow(refused(code));
  expect(() => parseInput(send, input)).toThrow(message);
});

test("an unknown field's refusal names the valid ones", () => {
  expect(() => parseInput(send, { to: "b", body: "x", text: "x" })).toThrow(
    expect.objectContaining({ hint: expect.stringContaining("to, body, subject?") }),
  );
});

test("durations", () => {
  expect(["90s", "30m", "2H", "1h 30m", "7d", "1.5", "250ms"].map(durationSeconds)).toEqual([
    90, 1800, 7200, 5400, 604800, 1.5, 0.25,
  ]);
  expect(["", "soon", "-1s", "2 hours", "1h30"].map(durationSeconds)).toEqual(Array(5).fill(undefined));
});
