import { expect, test } from "vitest";
import { findWords } from "./words";

test.each([
  ["parseHTTPResponse", "response", ["Response"]],
  ["Café crème", "(cafe CREME", ["Café", "crème"]],
  ["a cargo to go", "go", ["go"]],
  ["東京タワーへ", "タワー", ["タワー"]],
  ["a*b", "*", []],
])("in %s, a search for %s marks %j", (text, query, want) => {
  expect(findWords(text, query).map((span) => text.slice(...span))).toEqual(want);
});
