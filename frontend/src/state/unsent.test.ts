import { expect, test } from "vitest";
import { cleared, EMPTY_DRAFT, isBtw, quoted, restored, swapped, withdrawn, withoutBtw } from "./unsent";

const unsent = (text, asideMode = false) => ({ text, attachments: [], asideMode });
const draft = (text, asideMode = false, shelf = []) => ({ ...unsent(text, asideMode), shelf });

test.each(["/btw why", "  /BTW why", "/btw\nwhy", "/btw\u3000why"])("%j is a side question", (text) => {
  expect([isBtw(text), withoutBtw(text)]).toEqual([true, "why"]);
});

test.each(["/btwice", "by the way /btw x"])("%j is not", (text) => {
  expect(isBtw(text)).toBe(false);
});

const once = (draft) => ({ ...draft, once: true });

test("a side question comes back in aside mode, which lasts only if the user had turned it on", () => {
  expect(restored(EMPTY_DRAFT, unsent("why", true))).toEqual(once(draft("why", true)));
  expect(cleared(restored(EMPTY_DRAFT, unsent("why", true))).asideMode).toBe(false);
  expect(cleared(restored(draft("", true), unsent("why", true))).asideMode).toBe(true);
});

test("what comes back never overwrites newer typing", () => {
  expect(restored(draft("newer"), unsent("why", true))).toEqual(draft("newer", false, [unsent("why", true)]));
});

test("a main message that comes back leaves aside mode on", () => {
  expect(restored(draft("", true), unsent("do it"))).toEqual(draft("", true, [unsent("do it")]));
});

test("bringing a draft back shelves the one in its place", () => {
  const old = unsent("why", true);
  expect(swapped(draft("newer", false, [old]), old)).toEqual(once(draft("why", true, [unsent("newer")])));
});

test("a question that goes after all leaves the composer or the shelf, unless it was edited", () => {
  const question = unsent("why", true);
  expect(withdrawn(draft("why", true), question).text).toBe("");
  expect(withdrawn(draft("newer", false, [question]), question)).toEqual(draft("newer"));
  expect(withdrawn(draft("why not", true), question).text).toBe("why not");
});

test("a quotation joins text with the same destination", () => {
  expect(quoted(draft("See:"), "a\nb", false).text).toBe("See:\n\n> a\n> b\n\n");
});

test("a quotation never carries text across to the other destination", () => {
  expect(quoted(draft("/btw secret"), "a", false)).toEqual(draft("> a\n\n", false, [unsent("/btw secret")]));
  expect(quoted(draft("do it"), "a", true)).toEqual(once(draft("> a\n\n", true, [unsent("do it")])));
});
