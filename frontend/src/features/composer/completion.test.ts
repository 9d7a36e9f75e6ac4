import { expect, test } from "vitest";
import { completed, matchCommands, triggerAt } from "./completion";

const atEnd = (text) => triggerAt(text, text.length);

test("a command is completed at the start, and a mention anywhere", () => {
  expect(atEnd("/co")).toEqual({ sign: "/", query: "co", start: 0 });
  expect(atEnd("read @src/a")).toEqual({ sign: "@", query: "src/a", start: 5 });
  expect(atEnd('read @"weekly pl')).toEqual({ sign: "@", query: "weekly pl", start: 5 });
});

test.each(["see /co", "/tmp/x", "me@example.com", "@done ", '@"a b" and'])("%j completes nothing", (text) => {
  expect(atEnd(text)).toBeUndefined();
});

test("the command that is spelled out comes first", () => {
  const commands = ["preview", "review-pr", "review"].map((value) => ({ value }));
  expect(matchCommands(commands, "review").map(({ value }) => value)).toEqual(["review", "review-pr", "preview"]);
});

test("a path with a space is quoted, and a folder stays open", () => {
  expect(["a.go", "my notes.md", "src/", "my docs/"].map((path) => completed("@", path))).toEqual([
    "@a.go ",
    '@"my notes.md" ',
    "@src/",
    '@"my docs/',
  ]);
});
