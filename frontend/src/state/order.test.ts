import { expect, test } from "vitest";
import { inOrder } from "./order";

test("a call waits for the one ahead in its lane, even one that fails, and for no other", async () => {
  const started = [];
  let fail = () => {};
  const first = inOrder(
    "a",
    () =>
      new Promise((_, reject) => {
        fail = reject;
      }),
  );
  const second = inOrder("a", async () => started.push("a"));
  inOrder("b", async () => started.push("b"));
  expect(started).toEqual(["b"]);
  fail(new Error("no"));
  await expect(first).rejects.toThrow("no");
  await second;
  expect(started).toEqual(["b", "a"]);
});
