import { create } from "zustand";
import { backend, type chat } from "../api";
import { inOrder } from "./order";
import { report } from "./toasts";
import { useTranscript } from "./transcript";
import { EMPTY_DRAFT, quoted, swapped, unsentOf } from "./unsent";
import { focusComposer } from "./view";

/** By session. A draft is absent until it has been read, and cannot be changed before then. */
export const useDrafts = create<Record<string, chat.Draft>>(() => ({}));

export const draftOf = (sessionId: string) => useDrafts.getState()[sessionId] ?? EMPTY_DRAFT;

export async function loadDraft(sessionId: string) {
  if (useDrafts.getState()[sessionId]) return;
  const stored = (await backend.Draft(sessionId).catch(report)) ?? EMPTY_DRAFT;
  const draft = {
    ...unsentOf(stored),
    shelf: stored.shelf?.map(unsentOf) ?? [],
    typing: stored.typing,
    once: stored.once,
  };
  useDrafts.setState((drafts) => ({ [sessionId]: drafts[sessionId] ?? draft }));
}

const waitingToSave = new Set<string>();

/** Every change is stored at once. Those made during a save share the next one. */
export function editDraft(sessionId: string, edit: (draft: chat.Draft) => chat.Draft) {
  const draft = useDrafts.getState()[sessionId];
  if (!draft) return;
  useDrafts.setState({ [sessionId]: edit(draft) });
  if (waitingToSave.has(sessionId)) return;
  waitingToSave.add(sessionId);
  inOrder(sessionId, () => {
    waitingToSave.delete(sessionId);
    return backend.SaveDraft(sessionId, draftOf(sessionId));
  }).catch(report);
}

export function setAsideMode(sessionId: string, asideMode: boolean) {
  inOrder(sessionId, () => backend.SetAsideMode(sessionId, asideMode)).catch(report);
  editDraft(sessionId, (draft) => ({ ...draft, asideMode, once: undefined }));
  focusComposer();
}

/** Brings back the text that was last sent to where the composer now sends, if there is any. */
export function recall(sessionId: string) {
  const { asideMode } = draftOf(sessionId);
  const { messages } = useTranscript.getState();
  const text = messages.findLast(
    ({ role, fromPeer, sidechainGroupId }) =>
      role === "operator" && !fromPeer && Boolean(sidechainGroupId) === asideMode,
  )?.text;
  if (text) editDraft(sessionId, (draft) => ({ ...draft, text }));
  return Boolean(text);
}

export function quote(sessionId: string, passage: string, asideMode: boolean) {
  editDraft(sessionId, (draft) => quoted(draft, passage, asideMode));
  focusComposer();
}

/** Puts a message that the agent never got back in the composer. */
export function bringBack(sessionId: string, { text, attachments }: chat.Message) {
  editDraft(sessionId, (draft) => swapped(draft, { text, attachments: attachments ?? [], asideMode: false }));
  focusComposer();
}
