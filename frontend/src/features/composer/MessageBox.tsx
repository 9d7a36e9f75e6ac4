import clsx from "clsx";
import { type ClipboardEvent, type KeyboardEvent, type ReactNode, useLayoutEffect, useRef, useState } from "react";
import type { chat } from "../../api";
import { attachFiles } from "../../state/attach";
import { submitDraft } from "../../state/destructive";
import { editDraft, recall, setAsideMode } from "../../state/drafts";
import { report } from "../../state/toasts";
import { isSideQuestion } from "../../state/unsent";
import { COMPOSER_ID } from "../../state/view";
import { useSuggestions } from "./Suggestions";
import { VERBATIM } from "./verbatim";

/** More than fills the box at its tallest. */
const MIRRORED_CHARACTERS = 4000;

interface Props {
  session: chat.Session;
  draft: chat.Draft;
  commands?: chat.Option[];
  /** The buttons in its corner. */
  children: ReactNode;
}

export function MessageBox({ session, draft, commands, children }: Props) {
  const box = useRef<HTMLTextAreaElement>(null);
  const [caret, setCaret] = useState(0);
  const suggestions = useSuggestions(session, draft, caret, commands, box);
  const busy = session.status !== "idle";

  // The field keeps its own value: one that React sets on every key loses its undo history in WebKit.
  useLayoutEffect(() => {
    if (!box.current || box.current.value === draft.text) return;
    box.current.value = draft.text;
    box.current.scrollTop = box.current.scrollHeight;
  }, [draft.text]);
  useLayoutEffect(() => box.current?.focus(), []);

  function onKeyDown(event: KeyboardEvent) {
    if (suggestions.handleKey(event)) return event.preventDefault();
    if (event.key === "Escape" && draft.asideMode) setAsideMode(session.id, false);
    if (event.key === "ArrowUp" && !draft.text && recall(session.id)) return event.preventDefault();
    if (event.key !== "Enter" || event.shiftKey || event.altKey) return;
    event.preventDefault();
    submitDraft(session.id);
  }

  function onPaste(event: ClipboardEvent) {
    const { files, types } = event.clipboardData;
    const text = event.clipboardData.getData("text/plain");
    // Office programs put a picture of the copied text beside the text.
    if (files.length > 0 && !(text && types.includes("text/html"))) {
      event.preventDefault();
      attachFiles(session.id, files);
    } else if (!text && types.length === 0) {
      pastedImages().then((images) => attachFiles(session.id, images), report);
    }
  }

  const shape = clsx(
    "col-start-1 row-start-1 max-h-[36vh] rounded-2xl border py-[13px] pl-4 whitespace-pre-wrap wrap-anywhere",
    busy ? "pr-36 pointer-coarse:pr-40" : "pr-27 pointer-coarse:pr-30",
  );
  const placeholder = busy ? "Queue a message" : "Message the agent";
  return (
    <div className="relative grid grid-cols-1">
      {suggestions.list}
      <div aria-hidden className={clsx(shape, "invisible overflow-hidden")}>
        {draft.text.slice(0, MIRRORED_CHARACTERS)}{" "}
      </div>
      <textarea
        ref={box}
        id={COMPOSER_ID}
        data-home
        aria-label="Message"
        rows={1}
        {...VERBATIM}
        placeholder={draft.asideMode ? "Ask a side question" : placeholder}
        className={clsx(
          shape,
          "resize-none outline-none contain-strict placeholder:truncate",
          isSideQuestion(draft)
            ? "border-aside bg-aside-wash focus:ring-1 focus:ring-aside"
            : "border-line-strong bg-raised focus:border-accent",
        )}
        onChange={({ target }) => {
          setCaret(target.selectionStart);
          editDraft(session.id, (draft) => ({ ...draft, text: target.value }));
        }}
        onSelect={({ currentTarget }) => setCaret(currentTarget.selectionStart)}
        onKeyDown={onKeyDown}
        onPaste={onPaste}
        {...suggestions.aria}
      />
      <div className="absolute right-2.5 bottom-[9px] flex items-center gap-1 pointer-coarse:bottom-[7px]">
        {children}
      </div>
    </div>
  );
}

/** WebKitGTK's paste event carries no image, but the clipboard can be read while it is handled. */
async function pastedImages() {
  const images: File[] = [];
  for (const item of await navigator.clipboard.read()) {
    const type = item.types.find((type) => type.startsWith("image/"));
    if (type) images.push(new File([await item.getType(type)], `Pasted image.${type.slice("image/".length)}`));
  }
  return images;
}
