import type { chat } from "../../api";

/** The word being completed: a command at the very start, or an @ mention anywhere. */
export interface Trigger {
  sign: "/" | "@";
  query: string;
  start: number;
}

const LONGEST_WORD = 300;

export function triggerAt(text: string, caret: number): Trigger | undefined {
  const before = text.slice(Math.max(0, caret - LONGEST_WORD), caret);
  // A name with spaces in it is mentioned in quotes.
  const quoted = /(?:^|\s)@"([^"\n]*)$/.exec(before)?.[1];
  if (quoted !== undefined) return { sign: "@", query: quoted, start: caret - quoted.length - '@"'.length };
  const word = before.split(/\s/).at(-1) ?? "";
  const sign = word[0];
  const query = word.slice(1);
  const start = caret - word.length;
  if (sign === "@" || (sign === "/" && start === 0 && !query.includes("/"))) return { sign, query, start };
}

const BTW: chat.Option = { value: "btw", label: "btw", description: "Ask a side question, unseen by the main chat" };

/** Commands that begin with the query come first, and the one that it spells out before them. */
export function matchCommands(commands: chat.Option[], query: string): chat.Option[] {
  const wanted = query.toLowerCase();
  const rank = ({ value }: chat.Option) => {
    if (value.toLowerCase() === wanted) return 0;
    return value.toLowerCase().startsWith(wanted) ? 1 : 2;
  };
  return [BTW, ...commands.filter(({ value }) => value !== BTW.value)]
    .filter(({ value }) => value.toLowerCase().includes(wanted))
    .sort((a, b) => rank(a) - rank(b));
}

/** What a choice puts in the composer. A folder leaves the mention open, to go on into it. */
export function completed(sign: Trigger["sign"], value: string) {
  const folder = /[\\/]$/.test(value);
  if (/\s/.test(value)) return folder ? `${sign}"${value}` : `${sign}"${value}" `;
  return folder ? sign + value : `${sign}${value} `;
}
