import type { chat } from "../api";
import { isStep } from "./steps";

/** The run of a session's rows that has been read. At an open end it takes in whatever arrives. */
export interface Span {
  first: number;
  last: number;
  hasOlder: boolean;
  hasNewer: boolean;
}

/** A row that could not be stored has no seq, and belongs at the end. */
const place = (message: chat.Message) => message.seq || Number.MAX_SAFE_INTEGER;

/** Upserts by id, keeping the higher revision, and returns the rows in order. */
export function merge(known: chat.Message[], arrived: Iterable<chat.Message>): chat.Message[] {
  const byId = new Map(known.map((message) => [message.id, message]));
  for (const message of arrived) {
    if (message.revision > (byId.get(message.id)?.revision ?? -1)) byId.set(message.id, message);
  }
  return [...byId.values()].sort((a, b) => place(a) - place(b));
}

/** The rows in a span, and the rest of every aside that has a row in it. */
export function within(messages: chat.Message[], span: Span): chat.Message[] {
  const inside = (message: chat.Message) =>
    !isStep(message) &&
    (!span.hasOlder || place(message) >= span.first) &&
    (!span.hasNewer || place(message) <= span.last);
  const groups = new Set(messages.filter(inside).map((message) => message.sidechainGroupId));
  groups.delete("");
  return messages.filter((message) => inside(message) || groups.has(message.sidechainGroupId));
}
