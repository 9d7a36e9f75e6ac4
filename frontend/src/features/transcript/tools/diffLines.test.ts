import { expect, test } from "vitest";
import { diffLines } from "./diffLines";

test("an edit shows what changed among what did not", () => {
  expect(diffLines({ old: "a\nb", new: "a\nc" })).toEqual([" a", "-b", "+c"]);
});

test("a new file is all additions", () => {
  expect(diffLines({ new: "a\nb\n" })).toEqual(["+a", "+b"]);
});

test("a patch loses its headers, but not a removed line that looks like one", () => {
  const patch = "--- a\n+++ b\n@@ -1 +1 @@\n--- comment\n+x\n\\ No newline at end of file\n@@ -9 +9 @@\n+y\n";
  expect(diffLines({ patch })).toEqual(["@Line 1", "--- comment", "+x", "@Line 9", "+y"]);
});
