import clsx from "clsx";
import { type ReactElement, useMemo } from "react";
import { Virtualizer } from "virtua";

interface Props<T> {
  label: string;
  items: T[];
  /** With more items than this, only those in sight are rendered. */
  most: number;
  children: (item: T, index: number) => ReactElement;
}

/** Monospaced text of any length, in a box of bounded height. */
export function Scrollbox<T>({ label, items, most, children }: Props<T>) {
  const long = items.length > most;
  return (
    // biome-ignore lint/a11y/useSemanticElements: it groups text, not fields.
    <div
      role="group"
      aria-label={label}
      tabIndex={0}
      className={clsx(
        "overflow-y-auto py-2 font-mono text-xs whitespace-pre-wrap -outline-offset-2 wrap-anywhere",
        long ? "h-80" : "max-h-80",
      )}
    >
      {long ? <Virtualizer data={items}>{children}</Virtualizer> : items.map(children)}
    </div>
  );
}

const PIECE_CHARACTERS = 3000;

/** Cuts at line ends where it can, so that the pieces read as one text. */
export function pieces(text: string) {
  const cut: string[] = [];
  for (let start = 0; start < text.length; ) {
    const piece = text.slice(start, start + PIECE_CHARACTERS);
    const lineEnd = start + piece.length < text.length ? piece.lastIndexOf("\n") + 1 : 0;
    const kept = lineEnd ? piece.slice(0, lineEnd) : piece.replace(/(.)[\ud800-\udbff]$/s, "$1");
    cut.push(kept);
    start += kept.length;
  }
  return cut;
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: terminal colour codes begin with one.
const COLOUR_CODES = /\x1b\[[\d;]*m/g;

export function LongText({ label, text, plain }: { label: string; text: string; plain?: boolean }) {
  const items = useMemo(() => pieces(text), [text]);
  return (
    <Scrollbox label={label} items={items} most={4}>
      {(piece, index) => (
        <div key={index} className="px-3">
          {plain ? piece.replace(COLOUR_CODES, "") : piece}
        </div>
      )}
    </Scrollbox>
  );
}
