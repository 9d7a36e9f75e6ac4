import { create } from "zustand";
import { backend, type chat } from "../api";
import { inOrder } from "./order";
import { rules } from "./rules";
import { dismissToasts, report, showToastsOf } from "./toasts";
import { openTranscript, type Place } from "./transcript";
import { showDrawer } from "./view";

interface Sessions {
  byId: Record<string, chat.Session>;
  /** The session on screen, or "" for the first screen. */
  currentId: string;
}

export const useSessions = create<Sessions>(() => ({ byId: {}, currentId: "" }));

export const useCurrentSession = () => useSessions((state) => state.byId[state.currentId]);

export function currentSession() {
  const { byId, currentId } = useSessions.getState();
  return byId[currentId];
}

export const titleOf = (session: chat.Session) => session.title || "New session";

export const newestFirst = (byId: Sessions["byId"]) => Object.values(byId).sort((a, b) => b.updatedAt - a.updatedAt);

// A change that was overtaken by the deletion must not bring a session back.
const deleted = new Set<string>();

export function receiveSessions(sessions: chat.Session[]) {
  const byId = { ...useSessions.getState().byId };
  for (const session of sessions) {
    if (!deleted.has(session.id) && session.revision >= (byId[session.id]?.revision ?? 0)) byId[session.id] = session;
  }
  useSessions.setState({ byId });
}

export function forgetSession(id: string) {
  deleted.add(id);
  dismissToasts({ sessionId: id });
  const { [id]: _, ...byId } = useSessions.getState().byId;
  useSessions.setState({ byId });
  leaveSession(id);
}

/** If the session is on screen, moves to the most recent of the others. */
export function leaveSession(id: string) {
  const { byId, currentId } = useSessions.getState();
  if (id === currentId) showSession(newestFirst(byId).find((other) => other.id !== id && !other.archived)?.id ?? "");
}

/** Shows a session: at a message if one is given, and otherwise at its end. */
export function showSession(id: string, at?: Place) {
  showDrawer(false);
  if (id === useSessions.getState().currentId && !at) return;
  showToastsOf(id);
  openTranscript(id, at);
  useSessions.setState({ currentId: id });
  reportView();
}

export function reportView() {
  inOrder("view", () => backend.ViewSession(useSessions.getState().currentId, document.hasFocus())).catch(report);
}

/** Shows a session that a call has just made, whose event may still be on its way. */
export function showNewSession(session: chat.Session) {
  receiveSessions([session]);
  showSession(session.id);
}

export const stopTurn = ({ id }: chat.Session) => backend.StopTurn(id).catch(report);

export const NO_CHOICES: chat.Choices = { model: "", effort: "", permissionMode: "" };

export const createSession = (folder: string, provider = rules().defaultProvider, choices = NO_CHOICES) =>
  backend.CreateSession(folder, provider, choices).then(showNewSession);

export function openFolder() {
  backend
    .PickFolder()
    .then((folder) => (folder ? createSession(folder) : undefined))
    .catch(report);
}
