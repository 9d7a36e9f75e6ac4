import MarkdownIt, { type Env, type Token } from "markdown-it";
import { FOOTNOTE_DEFINITION, footnote, footnoteMark, windowsPath } from "./syntax";

/** The parser drops what is nested past its own limit of 100, so this one comes first. */
const DEEPEST = 40;
/** The search for bare addresses can't be stopped at a deadline, so a longer text goes without it. */
const LONGEST_LINKIFIED = 50_000;

/** What one text may take. */
export interface Allowance {
  tokens: number;
  /** A time as performance.now() gives it. */
  deadline: number;
}

let allowance: Allowance = { tokens: 0, deadline: 0 };
let steps = 0;

/** Runs ahead of every other rule, at each step of the parser. */
function checkAllowance({ level, tokens }: { level: number; tokens: Token[] }) {
  steps++;
  const late = steps % 64 === 0 && performance.now() > allowance.deadline;
  if (late || level > DEEPEST || tokens.length > allowance.tokens) throw new RangeError("Too much Markdown");
  return false;
}

// HTML is recognised so that it is shown as written, with no links or emphasis made inside a tag.
const parser = new MarkdownIt({ html: true });
// Any address may be a link here. Which ones open is decided where they are drawn.
parser.validateLink = () => true;
// A file's name such as main.py must not become a link, so a bare address needs its www.
parser.linkify.add("www.", {
  validate: (text, at, linkify) => linkify.testSchemaAt(`//${text.slice(at, at + 2000)}`, "http:", 0) - "//".length,
  normalize: (match) => {
    match.url = `http://${match.url}`;
  },
});
parser.block.ruler.before("table", "allowance", checkAllowance);
parser.block.ruler.before("reference", "footnote", footnote, { alt: ["paragraph"] });
parser.inline.ruler.before("text", "allowance", checkAllowance);
parser.inline.ruler.before("escape", "windows_path", windowsPath);
parser.inline.ruler.before("link", "footnote_mark", footnoteMark);

export const countTokens = (tokens: Token[]): number =>
  tokens.reduce((count, { children }) => count + 1 + (children ? countTokens(children) : 0), 0);

/** Emphasis is paired up after the parser's steps, so its depth shows only in the result. */
const tooDeep = (tokens: Token[]): boolean =>
  tokens.some(({ level, children }) => level > DEEPEST || (children !== null && tooDeep(children)));

/** Returns nothing for a text that takes more than it is allowed. */
export function parse(text: string, definitions: Env, allowed: Allowance) {
  allowance = allowed;
  parser.set({ linkify: text.length <= LONGEST_LINKIFIED });
  try {
    // The parser adds to the references that it is given.
    const tokens = parser.parse(text, { ...definitions, references: Object.create(definitions.references ?? null) });
    return countTokens(tokens) <= allowed.tokens && !tooDeep(tokens) ? tokens : undefined;
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

/** Reads the parts of a reply that define links and footnotes, for the use of all the others. */
export function readDefinitions(text: string, allowed: Allowance): Env {
  const labels = text.split("\n").flatMap((line) => FOOTNOTE_DEFINITION.exec(line)?.[1] ?? []);
  const definitions: Env = { footnotes: new Set(labels), references: {} };
  allowance = allowed;
  try {
    parser.block.parse(text, parser, definitions, []);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  return definitions;
}
