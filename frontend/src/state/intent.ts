import { backend } from "../api";
import { inOrder } from "./order";
import { report } from "./toasts";

const REPEAT_MILLIS = 5000;

/** When the backend was last told, for each session in which a side question is likely. */
const toldAt = new Map<string, number>();

const tell = (sessionId: string, intends: boolean) =>
  inOrder(sessionId, () => backend.IntendAside(sessionId, intends)).catch(report);

/** Lets an aside's process start while the user types. It may be called on every key. */
export function showIntent(sessionId: string) {
  if (Date.now() - (toldAt.get(sessionId) ?? 0) < REPEAT_MILLIS) return;
  toldAt.set(sessionId, Date.now());
  tell(sessionId, true);
}

export function endIntent(sessionId: string) {
  if (toldAt.delete(sessionId)) tell(sessionId, false);
}
