import { expect, test } from "vitest";
import { merge, within } from "./span";

const row = (seq, revision = 1, sidechainGroupId = "") => ({ id: `m${seq}`, seq, revision, sidechainGroupId });

test("rows are ordered and the newer copy wins, however they arrive", () => {
  expect(merge([row(2, 5)], [row(3), row(2, 4), row(1, 7), row(1, 6)])).toEqual([row(1, 7), row(2, 5), row(3)]);
});

test("a row that could not be stored goes last", () => {
  expect(merge([row(0)], [row(9)])).toEqual([row(9), row(0)]);
});

test("a span leaves out rows beyond a closed end, but keeps an aside whole", () => {
  const rows = [row(1, 1, "a"), row(2), row(3, 1, "a"), row(4), row(9)];
  const seqs = (hasNewer) => within(rows, { first: 3, last: 4, hasOlder: true, hasNewer }).map(({ seq }) => seq);
  expect(seqs(true)).toEqual([1, 3, 4]);
  expect(seqs(false)).toEqual([1, 3, 4, 9]);
});
