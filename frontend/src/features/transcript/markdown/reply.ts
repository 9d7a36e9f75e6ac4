import type { Env, Token } from "markdown-it";
import { type Block, hasDefinition, splitBlocks } from "./blocks";
import { countTokens, parse, readDefinitions } from "./parse";

/** How long the long blocks of one reply may hold up the page. */
const PARSE_MILLIS = 100;
/** A shorter block is always parsed, so that a busy machine never costs an ordinary reply its formatting. */
const LONG_BLOCK = 4000;
/** Drawing takes longer than parsing, so the number of things to draw is bounded too. */
const MOST_TOKENS = 30_000;
/** A listing takes about as long to draw as this many tokens. */
const LISTING_TOKENS = 30;

/** Prose with no tokens is shown as plain text. */
export type Part = Block & { tokens?: Token[]; weight: number };

export interface Reply {
  parts: Part[];
  definitions: { text: string; env: Env };
}

/** Parses what has changed since an earlier version of a reply. A part that has not changed stays the same object. */
export function readReply(markdown: string, earlier?: Reply): Reply {
  const blocks = splitBlocks(markdown);
  const definitions = definitionsOf(blocks, earlier);
  const reusable = definitions === earlier?.definitions ? earlier.parts : [];
  const parts: Part[] = [];
  let tokensLeft = MOST_TOKENS;
  let millisLeft = PARSE_MILLIS;

  const read = (block: Block, before?: Part): Part => {
    if (block.kind === "code") return { ...block, weight: LISTING_TOKENS };
    const stillTooMuch = before?.kind === "prose" && !before.tokens && block.text.startsWith(before.text);
    const long = block.text.length > LONG_BLOCK;
    if (stillTooMuch || (long && millisLeft <= 0)) return { ...block, weight: 1 };
    const began = performance.now();
    const tokens = parse(block.text, definitions.env, {
      tokens: tokensLeft,
      deadline: long ? began + millisLeft : Infinity,
    });
    if (long) millisLeft -= performance.now() - began;
    // A short block that fails has used no time limit up, so it counts by its length.
    return { ...block, tokens, weight: tokens ? 1 + countTokens(tokens) : Math.min(block.text.length, LONG_BLOCK) };
  };

  for (const [index, block] of blocks.entries()) {
    if (tokensLeft <= 0) {
      const rest = blocks.slice(index).map(({ text }) => text.trimEnd());
      parts.push({ kind: "prose", text: rest.join("\n\n"), weight: 1 });
      break;
    }
    const before = reusable[index];
    const part = before && isSame(before, block) ? before : read(block, before);
    tokensLeft -= part.weight;
    parts.push(part);
  }
  return { parts, definitions };
}

function isSame(a: Block, b: Block) {
  if (a.kind === "prose" || b.kind === "prose") return a.kind === b.kind && a.text === b.text;
  return a.text === b.text && a.language === b.language && a.closed === b.closed;
}

function definitionsOf(blocks: Block[], earlier?: Reply) {
  const text = blocks.flatMap((block) => (hasDefinition(block) ? block.text : [])).join("\n\n");
  if (text === earlier?.definitions.text) return earlier.definitions;
  return { text, env: readDefinitions(text, { tokens: MOST_TOKENS, deadline: performance.now() + PARSE_MILLIS }) };
}
