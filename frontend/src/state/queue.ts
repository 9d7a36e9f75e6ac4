import { create } from "zustand";
import { backend, type chat } from "../api";
import { report } from "./toasts";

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
