import type { chat } from "../../api";
import { blocks } from "../../state/queue";
import { newestFirst } from "../../state/sessions";

type Some<T> = [T, ...T[]];

/** The sessions that are not archived, by folder. The most recently active come first. */
export function groupByFolder(byId: Record<string, chat.Session>): [string, Some<chat.Session>][] {
  const folders = new Map<string, Some<chat.Session>>();
  for (const session of newestFirst(byId)) {
    if (session.archived) continue;
    const group = folders.get(session.folder);
    if (group) group.push(session);
    else folders.set(session.folder, [session]);
  }
  return [...folders];
}

/** The most pressing thing to say of a session, if anything. */
export function attentionOf(session: chat.Session, queue: chat.Queued[] = []) {
  if (session.status === "needsYou" || session.asidesWaiting > 0) return "Needs you";
  if (session.status === "working" || session.asidesRunning > 0) return "Working";
  if (queue.some(blocks)) return "Message on hold";
  return session.unread ? "Unread" : undefined;
}
