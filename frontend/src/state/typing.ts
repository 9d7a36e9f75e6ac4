import type { chat } from "../api";
import { draftOf, editDraft, useDrafts } from "./drafts";

// What is half written in a session's other fields is kept with its draft, so that it outlives a
// change of session, a row that scrolls out of sight, and a restart.

export const editKey = (queuedId: string) => `edit ${queuedId}`;
/** For words typed into a prompt. */
export const replyKey = (promptId: string, field: string | number) => `reply ${promptId} ${field}`;
/** For options picked in a prompt. */
export const pickKey = (promptId: string, field: number) => `pick ${promptId} ${field}`;

const NOTHING_TYPED: Record<string, string> = {};

export const useTyping = (sessionId: string) => useDrafts((drafts) => drafts[sessionId]?.typing ?? NOTHING_TYPED);

export const typedIn = (sessionId: string, key: string) => draftOf(sessionId).typing?.[key];

export function keepTyping(sessionId: string, fields: Record<string, string>) {
  editDraft(sessionId, (draft) => ({ ...draft, typing: { ...draft.typing, ...fields } }));
}

/** Removes fields, and returns what they held. */
export function removeTyping(sessionId: string, keys: string[]) {
  const fields = Object.entries(draftOf(sessionId).typing ?? {});
  const typing = Object.fromEntries(fields.filter(([key]) => !keys.includes(key)));
  editDraft(sessionId, (draft) => ({ ...draft, typing }));
  return Object.fromEntries(fields.filter(([key]) => keys.includes(key)));
}

export function shelve(sessionId: string, text: string) {
  const unsent: chat.Unsent = { text, attachments: [], asideMode: false };
  editDraft(sessionId, (draft) => ({ ...draft, shelf: [...draft.shelf, unsent] }));
}

/** Once no prompt is open, words that were typed into one and never sent become unsent drafts. */
export function shelveUnsentReplies(sessionId: string) {
  const keys = Object.keys(draftOf(sessionId).typing ?? {}).filter((key) => /^(reply|pick) /.test(key));
  if (keys.length === 0) return;
  for (const [key, text] of Object.entries(removeTyping(sessionId, keys))) {
    if (key.startsWith("reply ") && text.trim()) shelve(sessionId, text);
  }
}
