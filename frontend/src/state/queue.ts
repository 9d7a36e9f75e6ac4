import { create } from "zustand";
import { backend, type chat } from "../api";
import { inOrder } from "./order";
import { report, toast } from "./toasts";

/** Each session's waiting messages, with the number of the event that brought them. */
export const useQueues = create<Record<string, { number: number; items: chat.Queued[] }>>(() => ({}));

function keep(sessionId: string, number: number, items?: chat.Queued[]) {
  if (number < (useQueues.getState()[sessionId]?.number ?? 0)) return;
  useQueues.setState({ [sessionId]: { number, items: items ?? [] } });
}

export const receiveQueue = ({ sessionId, number, queue }: chat.Event) => keep(sessionId, number, queue);

/** Every change is announced, so any event is at least as new as this reading. */
export const loadQueue = (sessionId: string) =>
  backend.Queue(sessionId).then((items) => keep(sessionId, 0, items), report);

export const loadQueues = () => backend.SessionsWithQueues().then((ids) => ids?.forEach(loadQueue), report);

/** Whether a message goes only once the user does something, and so holds back those behind it. */
export const blocks = ({ held, editing }: chat.Queued) => held || editing;

export const changeQueued = ({ sessionId, id }: chat.Queued, change: Omit<chat.QueueChange, "id">) =>
  inOrder(sessionId, () => backend.ChangeQueued(sessionId, { id, ...change }));

export async function cancelQueued({ sessionId, id, text }: chat.Queued) {
  await inOrder(sessionId, () => backend.CancelQueued(sessionId, id));
  const undo = () => inOrder(sessionId, () => backend.RestoreQueued(sessionId, id)).catch(report);
  const message = text ? `Cancelled “${text.slice(0, 40)}${text.length > 40 ? "…" : ""}”` : "Message cancelled.";
  toast(message, { key: `cancelled ${id}`, actions: [{ label: "Undo", run: undo }] });
}
