export type Block =
  | { kind: "prose"; text: string }
  /** `closed` is false while the fence is still being written. */
  | { kind: "code"; text: string; language: string; closed: boolean };

const FENCE = /^( *)(`{3,}(?=[^`]*$)|~{3,})\s*(\S*)/;
const LIST_ITEM = /^ {0,3}([-*+]|\d+[.)])\s/;
const DEFINITION = /^ {0,3}\[[^\]\n]+\]:/m;

/** Whether a block may define a link or a footnote, which any other block can use. */
export const hasDefinition = (block: Block) => block.kind === "prose" && DEFINITION.test(block.text);

/**
 * Cuts Markdown where the parts mean the same apart as together. While text streams only the last part
 * changes, so only that is parsed again; and a long listing never goes through the parser at all.
 */
export function splitBlocks(markdown: string): Block[] {
  const blocks: Block[] = [];
  let lines: string[] = [];
  let inList = false;
  let fence: { mark: string; language: string; nested: boolean } | undefined;
  const flush = (closed: boolean) => {
    const text = lines.join("\n");
    if (fence && !fence.nested) blocks.push({ kind: "code", text, language: fence.language, closed });
    else if (text.trim()) blocks.push({ kind: "prose", text });
    lines = [];
    inList = false;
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
      const item = LIST_ITEM.test(line);
      // After a blank line, an indented line or a list's next item still belongs to what came before.
      const continues = /^\s/.test(line) || (item && inList);
      if (line && lines.at(-1) === "" && !continues) flush(true);
      inList ||= item;
      lines.push(line);
    }
  }
  flush(false);
  return blocks;
}
