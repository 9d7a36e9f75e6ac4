import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test, vi } from "vitest";
import { Markdown } from "./Markdown";
import { parse } from "./parse";
import { readReply } from "./reply";

vi.mock("../../../api", () => ({}));

const html = (text: string) => renderToStaticMarkup(createElement(Markdown, { text }));
const shown = (text: string) => html(text).replace(/<[^>]*>/g, "");

test.each([
  String.raw`Saved to C:\src\_out\.cache\__init__.py for you`,
  String.raw`C:\Program Files (x86)\My App\_data\.env`,
  String.raw`\\server\share\_old`,
  String.raw`.\_build\(x) and ..\.git and %APPDATA%\.config`,
  String.raw`src\_gen\index.ts`,
])("the path in %s keeps its backslashes", (text) => {
  expect(shown(text)).toBe(text);
});

test.each([
  [String.raw`C:\\src\\\_out`, String.raw`C:\src\_out`],
  [String.raw`snake\_case and 2 \* 3. \*Not\* bold`, "snake_case and 2 * 3. *Not* bold"],
  [String.raw`**C:\src\_out** done`, String.raw`C:\src\_out done`],
])("the escapes in %s still work", (text, want) => {
  expect(shown(text)).toBe(want);
});

test("each block has its own direction, and code runs left to right", () => {
  expect(html("`go` שלום\n\n1. אחד")).toContain(
    '<p dir="auto"><code dir="ltr">go</code> שלום</p><ol dir="auto"><li>אחד',
  );
});

test("lists, tables, tasks and bare addresses are drawn", () => {
  const drawn = html(
    "3. a\n\n| n |\n|--:|\n| ~~1~~ |\n\n- [x] *b*\n\nwww.example.com/a, https://example.org and main.py",
  );
  expect(drawn).toContain('start="3"');
  expect(drawn).toContain('<td style="text-align:right"><del>1</del></td>');
  expect(drawn).toMatch(/aria-label="Done".*<em>b<\/em>/);
  expect(drawn.match(/href="[^"]*"/g)).toEqual(['href="http://www.example.com/a"', 'href="https://example.org"']);
});

test("a long answer keeps its formatting, links and footnotes when definitions end it", () => {
  const drawn = html(
    `${"Some **bold** words, a [link][1], a note[^n] and [^a-z].\n\n".repeat(1000)}[1]: https://example.com\n[^n]: Noted`,
  );
  expect(drawn.match(/<strong>/g)).toHaveLength(1000);
  expect(drawn.match(/href="https:\/\/example.com"/g)).toHaveLength(1000);
  expect(drawn).toContain("note<sup>n</sup> and [^a-z]");
  expect(drawn).toContain("<sup>n</sup> Noted");
});

test("while a reply streams, only its last part is parsed again", () => {
  const before = readReply("One\n\n```\na\n```\nTw");
  const after = readReply("One\n\n```\na\n```\nTwo", before);
  expect(after.parts.map((part, index) => part === before.parts[index])).toEqual([true, true, false]);
});

test("the parser gives up at its deadline", () => {
  expect(parse("*a* ".repeat(500), {}, { tokens: Infinity, deadline: 0 })).toBeUndefined();
});

test.each([
  ["emphasis", "*a_ ".repeat(10_000)],
  ["lists", `${"- ".repeat(4000)}a`],
  ["quotes", `${">".repeat(20_000)} a`],
  ["nested emphasis", `${"*a _b ".repeat(300)}c${" b_ a*".repeat(300)}`],
])("%s beyond all reason is plain text, and its neighbours are not", (_, text) => {
  const { parts } = readReply(`# Before\n\n${text}\n\n# After`);
  expect(parts.map((part) => Boolean(part.tokens))).toEqual([true, false, true]);
});

const PIECES = "* _ ** ~~ ` ``` [ ] ( ) ![ ]( [^ ]: < > &# \\ | - 1. # : www. @ C:\\ \n \n\n \t a"
  .split(" ")
  .concat(" ", "- ", "> ");

test("whatever a reply repeats, what is drawn is bounded and its end is shown", { timeout: 120_000 }, () => {
  let seed = 1;
  const random = (below: number) => {
    seed = (seed * 48271) % 0x7fffffff;
    return seed % below;
  };
  for (let round = 0; round < 150; round++) {
    const unit = Array.from({ length: 1 + random(5) }, () => PIECES[random(PIECES.length)]).join("");
    const drawn = html(`${unit.repeat((1 + random(60_000 / unit.length)) | 0)}\n\nTHE END`);
    expect(drawn.includes("THE END"), JSON.stringify(unit)).toBe(true);
    expect(drawn.split("<").length, JSON.stringify(unit)).toBeLessThan(65_000);
  }
});
