export type Block =
  | { kind: "prose"; text: string }
  /** `closed` is false while the fence is still being written. */
  | { kind: "code"; text: string; language: string; closed: boolean };

const FENCE = /^( *)(`{3,}(?=[^`]*$)|~{3,})\s*(\S*)/;
/** After a blank line, these still belong to what came before: an indented line, or a list's next item. */
const CONTINUES = /^(\s|[-*+]\s|\d+[.)]\s)/;
const DEFINITION = /^ {0,3}\[[^\]\n]+\]:/;

/**
 * Cuts Markdown where the parts mean the same apart as together. While text streams only the last part
 * changes, so only that is parsed again; and a long listing never goes through the parser at all.
 */
export function splitBlocks(markdown: string): Block[] {
  const blocks: Block[] = [];
  let lines: string[] = [];
  let fence: { mark: string; language: string; nested: boolean } | undefined;
  const flush = (closed: boolean) => {
    const text = lines.join("\n");
    if (fence && !fence.nested) blocks.push({ kind: "code", text, language: fence.language, closed });
    else if (text.trim()) blocks.push({ kind: "prose", text });
    lines = [];
  };

  for (const line of markdown.split(/\r?\n/)) {
    const [, indent = "", mark, language = ""] = FENCE.exec(line) ?? [];
    if (fence) {
      const closes = mark?.startsWith(fence.mark) && !language && (fence.nested || indent.length < 4);
      if (closes && !fence.nested) flush(true);
      else lines.push(line);
      if (closes) fence = undefined;
    } else if (mark) {
      if (indent) lines.push(line);
      else flush(true);
      fence = { mark, language, nested: Boolean(indent) };
    } else {
      // A reference or a footnote may be used in any other part.
      if (DEFINITION.test(line)) return [{ kind: "prose", text: markdown }];
      if (line && lines.at(-1) === "" && !CONTINUES.test(line)) flush(true);
      lines.push(line);
    }
  }
  flush(false);
  return blocks;
}
