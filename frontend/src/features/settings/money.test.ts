import { expect, test } from "vitest";
import { parseDollars, writeDollars } from "./money";

test.each([
  ["0.5", 0.5],
  [".5", 0.5],
  ["$0.50", 0.5],
  ["0,50", 0.5],
  [" $ 2 ", 2],
  ["3$", 3],
  ["0", 0],
  ["0,001", 0.001],
])("%j is an amount", (typed, usd) => {
  expect(parseDollars(typed)).toBe(usd);
});

test.each(["-1", "-$1", "$-0.5", "−2"])("%j is refused as negative", (typed) => {
  expect(() => parseDollars(typed)).toThrow("can't be negative");
});

test.each(["", " ", "$", "abc", "1e3", "0x10", "1.2.3", "Infinity", "9".repeat(400)])(
  "%j is not an amount, and above all not 0",
  (typed) => {
    expect(() => parseDollars(typed)).toThrow("isn't an amount");
  },
);

test("a comma that may mark thousands is not guessed at", () => {
  expect(() => parseDollars("1,000")).toThrow("two ways");
});

test.each([0, 0.5, 0.005, 1e-7, 1234.5])("%d reads back as it was written", (usd) => {
  expect(parseDollars(writeDollars(usd))).toBe(usd);
});
