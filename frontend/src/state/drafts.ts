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

/** By session, the stored revision that this page's draft is built on. */
const revisions = new Map<string, number>();

/** The sessions whose drafts have changes that no save has picked up yet. */
const waitingToSave = new Set<string>();

/** The sessions whose save is under way or has failed, so that this page alone has their typing. */
const notSaved = new Set<string>();

/** Shows a stored draft, unless the user has typed meanwhile. The save of that typing then merges the two. */
function adopt(sessionId: string, stored: chat.Draft) {
  if (waitingToSave.has(sessionId)) return;
  revisions.set(sessionId, stored.revision ?? 0);
  const shelf = stored.shelf?.map(unsentOf) ?? [];
  useDrafts.setState({ [sessionId]: { ...unsentOf(stored), shelf, typing: stored.typing, once: stored.once } });
}

export async function loadDraft(sessionId: string) {
  if (useDrafts.getState()[sessionId]) return;
  await inOrder(sessionId, async () => {
    if (useDrafts.getState()[sessionId]) return;
    const stored = await backend.Draft(sessionId).catch(report);
    adopt(sessionId, stored ?? EMPTY_DRAFT);
  });
}

/** Follows what another page has typed. It waits behind this page's own saves, which are announced too. */
export function followDraft({ sessionId, draftRevision = 0 }: chat.Event) {
  inOrder(sessionId, async () => {
    const known = revisions.get(sessionId);
    if (known === undefined || known >= draftRevision || notSaved.has(sessionId)) return;
    adopt(sessionId, await backend.Draft(sessionId));
  }).catch(report);
}

async function save(sessionId: string) {
  waitingToSave.delete(sessionId);
  notSaved.add(sessionId);
  const saved = await backend.SaveDraft(sessionId, { ...draftOf(sessionId), revision: revisions.get(sessionId) });
  notSaved.delete(sessionId);
  if (saved.merged) adopt(sessionId, saved.merged);
  else revisions.set(sessionId, saved.revision);
}

/** Every change is stored at once. Those made during a save share the next one. */
export function editDraft(sessionId: string, edit: (draft: chat.Draft) => chat.Draft) {
  const draft = useDrafts.getState()[sessionId];
  if (!draft) return;
  useDrafts.setState({ [sessionId]: edit(draft) });
  if (waitingToSave.has(sessionId)) return;
  waitingToSave.add(sessionId);
  inOrder(sessionId, () => save(sessionId)).catch(report);
}

/** Settles once every save that is under way has ended. A draft whose last save failed gets one more try. */
export function saveDrafts() {
  const saveIfNeeded = async (sessionId: string) => {
    if (notSaved.has(sessionId) || waitingToSave.has(sessionId)) await save(sessionId);
  };
  const sessionIds = Object.keys(useDrafts.getState());
  return Promise.allSettled(sessionIds.map((sessionId) => inOrder(sessionId, () => saveIfNeeded(sessionId))));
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
