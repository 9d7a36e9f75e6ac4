import { type KeyboardEvent, type RefObject, useState } from "react";
import { backend, type chat } from "../../api";
import { useReading } from "../../state/reading";
import { reveal } from "../../ui/reveal";
import { completed, matchCommands, triggerAt } from "./completion";

const LIST_ID = "suggestions";
const optionId = (index: number) => `${LIST_ID}-${index}`;

/** Completes slash commands and @ mentions. The focus stays in the box, which passes its keys on. */
export function useSuggestions(
  session: chat.Session,
  draft: chat.Draft,
  caret: number,
  commands: chat.Option[] | undefined,
  box: RefObject<HTMLTextAreaElement | null>,
) {
  const trigger = triggerAt(draft.text, Math.min(caret, draft.text.length));
  const word = trigger ? trigger.sign + trigger.query : "";
  const [picked, setPicked] = useState({ word, index: 0, dismissed: false });
  if (picked.word !== word) setPicked({ word, index: 0, dismissed: false });
  const files = useReading(
    () => (trigger?.sign === "@" ? backend.SuggestFiles(session.id, trigger.query) : undefined),
    [session.id, word],
  ).value;

  let options: chat.Option[] = [];
  if (trigger?.sign === "@") options = (files ?? []).map((value) => ({ value, label: value, description: "" }));
  // A side question runs no commands.
  if (trigger?.sign === "/" && !draft.asideMode) options = matchCommands(commands ?? [], trigger.query);
  const active = Math.min(picked.index, options.length - 1);
  const current = picked.dismissed ? undefined : options[active];
  if (!trigger || !current) return { list: null, aria: {}, handleKey: () => false };

  const accept = ({ value }: chat.Option) => {
    box.current?.setSelectionRange(trigger.start, caret);
    // Unlike setting the value, this can be undone.
    document.execCommand("insertText", false, completed(trigger.sign, value));
  };

  const handleKey = ({ key, shiftKey, ctrlKey, metaKey }: KeyboardEvent) => {
    const move = (step: number) => setPicked({ ...picked, index: (active + step + options.length) % options.length });
    const spelledOut = current.value === trigger.query && current.value !== "btw";
    if (shiftKey || ctrlKey || metaKey) return false;
    if (key === "ArrowDown") move(1);
    else if (key === "ArrowUp") move(-1);
    else if (key === "Escape") setPicked({ ...picked, dismissed: true });
    else if (key === "Tab" || (key === "Enter" && !spelledOut)) accept(current);
    else return false;
    return true;
  };

  const list = (
    <div
      id={LIST_ID}
      role="listbox"
      aria-label={trigger.sign === "/" ? "Commands" : "Files"}
      className="floating absolute inset-x-0 bottom-full z-10 mb-2 max-h-64 scroll-py-1 overflow-y-auto p-1"
    >
      {options.map((option, index) => (
        <button
          key={option.value}
          ref={index === active ? reveal : undefined}
          id={optionId(index)}
          type="button"
          role="option"
          tabIndex={-1}
          aria-selected={index === active}
          data-selected={index === active}
          className="choice w-full text-left hover:bg-hover"
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => accept(option)}
        >
          <span className="max-w-full shrink-0 truncate font-mono text-xs">{trigger.sign + option.value}</span>
          <span className="truncate text-xs text-faint">{option.description}</span>
        </button>
      ))}
    </div>
  );
  const aria = {
    "aria-autocomplete": "list",
    "aria-controls": LIST_ID,
    "aria-activedescendant": optionId(active),
  } as const;
  return { list, aria, handleKey };
}
