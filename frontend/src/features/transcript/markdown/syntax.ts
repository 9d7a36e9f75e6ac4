// The rules that are added to the parser's own: Windows paths and footnotes.
import type { StateBlock, StateInline } from "markdown-it";

const NAME = String.raw`[^\s\\*\x60<>|?"[\]()]`;
/** A folder's name may hold spaces, if a backslash shows that the path goes on. */
const ROOTED_PATH = new RegExp(
  String.raw`(?:\\(?:${NAME}{1,99}[ ()]{1,2}){0,4}${NAME}{1,99}\)?(?=\\)){0,40}\\${NAME}{0,255}`,
  "y",
);
const RELATIVE_PATH = new RegExp(String.raw`(?:\\${NAME}{1,255}){1,40}`, "y");
const SERVER = /\\(?=\\\w[\w.$-]{0,99}\\[^\\])/y;
const ROOT = /(?:^|[^\w.])(?:[A-Za-z]:|%\w+%|\.\.?|~)$/;

function matchAt(pattern: RegExp, text: string, at: number) {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0] ?? "";
}

function pathAt(text: string, at: number) {
  if (matchAt(SERVER, text, at)) return `\\${matchAt(ROOTED_PATH, text, at + 1)}`;
  // Doubled backslashes show that the writer has escaped the path for Markdown.
  if (text[at + 1] === "\\") return "";
  const before = text.slice(Math.max(0, at - 30), at);
  if (ROOT.test(before) && /[\w.$]/.test(text[at + 1] ?? "")) return matchAt(ROOTED_PATH, text, at);
  const relative = /\w$/.test(before) ? matchAt(RELATIVE_PATH, text, at) : "";
  // A backslash before a letter escapes nothing, so it can only be a separator.
  return /\\[A-Za-z\d]/.test(relative) ? relative : "";
}

/** Keeps the backslashes of C:\app\_cache, which Markdown would take for escapes. */
export function windowsPath(state: StateInline, silent: boolean) {
  if (state.src[state.pos] !== "\\") return false;
  const path = pathAt(state.src, state.pos).slice(0, state.posMax - state.pos);
  if (!path) return false;
  if (!silent) state.pending += path;
  state.pos += path.length;
  return true;
}

export const FOOTNOTE_DEFINITION = /^ {0,3}\[\^([^\s\]]{1,50})\]:/;
const FOOTNOTE_MARK = /\[\^[^\s\]]{1,50}\]/y;

/** A footnote stays where it was written, as a paragraph that begins with its mark. */
export function footnote(state: StateBlock, line: number, _end: number, silent: boolean) {
  const start = (state.bMarks[line] ?? 0) + (state.tShift[line] ?? 0);
  if (!state.src.startsWith("[^", start)) return false;
  const text = state.src.slice(start, state.eMarks[line]);
  if (!FOOTNOTE_DEFINITION.test(text)) return false;
  if (silent) return true;
  state.push("paragraph_open", "p", 1);
  const inline = state.push("inline", "", 0);
  inline.content = text.replace("]:", "]");
  inline.children = [];
  state.push("paragraph_close", "p", -1);
  state.line = line + 1;
  return true;
}

/** Only the mark of a footnote that exists counts, since [^a-z] is also a pattern. */
export function footnoteMark(state: StateInline, silent: boolean) {
  const label = matchAt(FOOTNOTE_MARK, state.src, state.pos).slice(2, -1);
  const defined = state.env.footnotes;
  if (silent || !(defined instanceof Set) || !defined.has(label)) return false;
  state.push("footnote_mark", "sup", 0).content = label;
  state.pos += label.length + "[^]".length;
  return true;
}
