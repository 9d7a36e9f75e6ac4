import { expect, test } from "vitest";
import { draftOf, newRow, type Row, settingsOf } from "./accountDraft";

const typed = (row: Partial<Row>) => settingsOf({ endpoint: "", rows: [{ ...newRow([]), id: "m", ...row }] }).models;

test("an untouched form gives back what it was given", () => {
  const rate = { input: 2, cacheRead: 0.006, cacheWrite: 2, cacheWriteHour: 4, output: 10 };
  const settings = { endpoint: "https://example.com", models: [{ id: "m", name: "M", window: 1000, rate }] };
  expect(settingsOf(draftOf(settings))).toEqual(settings);
});

test("a blank cache price is the input price, never free", () => {
  expect(typed({ input: "$1,50", output: "3" })[0]?.rate).toMatchObject({ input: 1.5, cacheRead: 1.5, output: 3 });
});

test("a model without prices has no rate, and a blank row is no model", () => {
  expect(typed({})).toEqual([{ id: "m", name: "m", window: 0 }]);
  expect(typed({ id: " " })).toEqual([]);
});

test.each(["", "-1", "free"])("the output price %j is refused", (output) => {
  expect(() => typed({ input: "1", output })).toThrow("The output price of m must be an amount");
});
