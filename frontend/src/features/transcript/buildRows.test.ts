import { expect, test } from "vitest";
import { within } from "../../state/span";
import { buildRows, foldKey } from "./buildRows";

const main = (id, turnId, role = "agent", more = {}) => ({
  id,
  turnId,
  role,
  sidechainGroupId: "",
  parentId: "",
  ...more,
});
const said = (id, turnId) => main(id, turnId, "operator");
const asked = (group) => ({ id: `${group}?`, role: "operator", sidechainGroupId: group });
const answered = (group) => ({ id: `${group}!`, role: "agent", sidechainGroupId: group });

const rowsOf = (messages, folding = {}) =>
  buildRows(messages, { hideByDefault: false, opened: {}, hasNewer: false, ...folding });

/** One word a row: an open aside in parentheses, a divider in brackets, the end of the main thread as a bar. */
const sketch = (messages, folding = {}) =>
  rowsOf(messages, folding)
    .map((row) => {
      if (row.kind === "aside") return `(${[row.aside.question, ...row.aside.replies].map(({ id }) => id).join("")})`;
      if (row.kind === "folded") return `[${row.asides.map(({ id }) => id).join("")}]`;
      return row.kind === "progress" ? "|" : row.key;
    })
    .join(" ");

const turn = [said("u1", "1"), main("r1", "1")];

test("an aside at the end is open", () => {
  expect(sketch([...turn, asked("a"), answered("a")])).toBe("u1 r1 | (a?a!)");
});

test("a later turn folds adjacent asides under one divider", () => {
  expect(sketch([...turn, asked("a"), answered("a"), asked("b"), said("u2", "2")])).toBe("u1 r1 [ab] u2 |");
});

test("a turn that the agent begins folds an aside too", () => {
  expect(sketch([...turn, asked("a"), main("r2", "2")])).toBe("u1 r1 [a] r2 |");
});

test("an aside asked during a turn follows that turn, whole and open", () => {
  expect(sketch([...turn, asked("a"), main("r2", "1"), answered("a"), main("r3", "1")])).toBe("u1 r1 r2 r3 | (a?a!)");
});

test("overlapping asides keep their own answers", () => {
  expect(sketch([...turn, asked("a"), asked("b"), answered("b"), answered("a")])).toBe("u1 r1 | (a?a!) (b?b!)");
});

test("a notice outside any turn folds nothing", () => {
  expect(sketch([...turn, asked("a"), main("n", "", "system")])).toBe("u1 r1 n | (a?)");
});

test("the setting folds even the last aside, and a click opens it", () => {
  const messages = [...turn, asked("a")];
  expect(sketch(messages, { hideByDefault: true })).toBe("u1 r1 | [a]");
  expect(sketch(messages, { hideByDefault: true, opened: { [foldKey("a", false)]: true } })).toBe("u1 r1 | (a?)");
});

test("an aside opened by hand still folds when the main thread moves on", () => {
  expect(sketch([...turn, asked("a"), said("u2", "2")], { opened: { [foldKey("a", false)]: true } })).toBe(
    "u1 r1 [a] u2 |",
  );
});

test("an aside that awaits approval cannot be folded", () => {
  const waiting = [asked("b"), { ...answered("b"), kind: "tool", tool: { prompt: { id: "p" } } }];
  const folding = { hideByDefault: true, opened: { [foldKey("b", true)]: false } };
  expect(sketch([...turn, asked("a"), ...waiting, asked("c"), said("u2", "2")], folding)).toBe(
    "u1 r1 [a] (b?) [c] u2 |",
  );
});

test("adjacent open asides share one header", () => {
  const rails = rowsOf([asked("a"), asked("b")]).filter(({ kind }) => kind === "aside");
  expect(rails.map(({ rail }) => rail?.length)).toEqual([2, undefined]);
});

test("a subagent's rows nest under its call, and stand alone if the call is not loaded", () => {
  const inner = [main("c1", "1", "agent", { parentId: "r1" }), main("c2", "1", "agent", { parentId: "c1" })];
  expect(rowsOf([...turn, ...inner])[1].branch.nested[0].nested[0].message.id).toBe("c2");
  expect(sketch(inner)).toBe("c1 |");
});

test("an answer that overtook its question waits for it", () => {
  expect(sketch([...turn, answered("a")])).toBe("u1 r1 |");
});

test("a step stays with its aside, wherever it was stored", () => {
  const step = { ...answered("a"), id: "step", kind: "tool", tool: {} };
  const messages = [asked("a"), answered("a"), ...turn, step].map((message, at) => ({ ...message, seq: at + 1 }));
  const [{ aside }] = rowsOf(messages, { opened: { [foldKey("a", true)]: true } });
  expect([aside.steps, aside.replies].map((rows) => rows.map(({ id }) => id))).toEqual([["step"], ["a!"]]);
  expect(sketch(within(messages, { first: 3, last: 4, hasOlder: true, hasNewer: false }))).toBe("u1 r1 |");
});
