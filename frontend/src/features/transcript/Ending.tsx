import type { chat } from "../../api";

const WORDS: Partial<Record<chat.Message["state"], string>> = {
  stopped: "Stopped",
  denied: "Denied",
  interrupted: "Interrupted",
};

/** Marks what was cut short. */
export function Ending({ state }: { state: chat.Message["state"] }) {
  const word = WORDS[state];
  return word && <span className="shrink-0 text-xs text-faint italic">{word}</span>;
}
