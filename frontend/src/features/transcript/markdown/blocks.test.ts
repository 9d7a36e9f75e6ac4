import { expect, test } from "vitest";
import { splitBlocks } from "./blocks";

const texts = (markdown) => splitBlocks(markdown).map(({ text }) => text.trim());

test("paragraphs and listings are separate parts", () => {
  expect(splitBlocks("One\n```go\na\n\nb\n```\nTwo")).toEqual([
    { kind: "prose", text: "One" },
    { kind: "code", text: "a\n\nb", language: "go", closed: true },
    { kind: "prose", text: "Two" },
  ]);
  expect(texts("One\n\nTwo")).toEqual(["One", "Two"]);
});

test("a listing that is still being written is open", () => {
  expect(splitBlocks("```ts\nlet a")).toEqual([{ kind: "code", text: "let a", language: "ts", closed: false }]);
});

test("only a fence as long as the first closes a listing", () => {
  expect(texts("````md\n```go\na\n```\n````")).toEqual(["```go\na\n```"]);
});

test.each([
  ["a loose list", "1. a\n\n2. b\n\n   more"],
  ["a listing in a list", "- a\n  ```\n  x\n\n  y\n  ```\n- b"],
  ["a line of inline code", "```a``` b"],
])("%s stays whole", (_, markdown) => {
  expect(texts(markdown)).toEqual([markdown]);
});
