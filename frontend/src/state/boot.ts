import { useDeferredValue } from "react";
import { create } from "zustand";
import { backend, failureOf, type main, onEvent } from "../api";
import { ATTACHING } from "./attach";
import { loadDraft } from "./drafts";
import { receiveQueue } from "./queue";
import { forgetSession, receiveSessions, reportView, showSession } from "./sessions";
import { receiveSettings, useSettings } from "./settings";
import { dismissToasts, toast } from "./toasts";
import { openTranscript, receiveMessage, removeAside, useTranscript } from "./transcript";

interface Boot {
  start?: Omit<main.Start, "sessions" | "settings">;
  /** Why the app cannot work at all. */
  fatal?: string;
  /** The first frame is on screen. What the composer can do without waits for this. */
  painted?: boolean;
}

export const useBoot = create<Boot>(() => ({}));

function listen() {
  onEvent("session:output", receiveMessage);
  onEvent("session:output", ({ message }) => {
    if (message?.role === "operator") dismissToasts({ sessionId: message.sessionId, cause: ATTACHING });
  });
  onEvent("session:aside-removed", removeAside);
  onEvent("session:changed", ({ session }) => session && receiveSessions([session]));
  onEvent("session:deleted", ({ sessionId }) => forgetSession(sessionId));
  onEvent("session:queue", receiveQueue);
  onEvent("session:reload", ({ sessionId }) => {
    if (sessionId === useTranscript.getState().sessionId) openTranscript(sessionId, useTranscript.getState().target);
  });
  onEvent("settings:changed", receiveSettings);
  onEvent("app:problem", ({ problem }) => {
    if (problem) toast(problem, { tone: "error", sessionId: null, cause: "app:problem" });
    else dismissToasts({ cause: "app:problem" });
  });
  onEvent("app:open", ({ sessionId }) => showSession(sessionId));
  window.addEventListener("focus", reportView);
  window.addEventListener("blur", reportView);
}

export async function boot() {
  listen();
  try {
    const { sessions, settings, ...start } = await backend.Boot();
    useSettings.setState(settings);
    receiveSessions(sessions ?? []);
    showSession(start.sessionId);
    if (start.sessionId) await loadDraft(start.sessionId);
    if (start.problem) toast(start.problem, { tone: "error" });
    useBoot.setState({ start });
  } catch (error) {
    useBoot.setState({ fatal: failureOf(error).message });
  }
}

export function notePainted() {
  requestAnimationFrame(() =>
    setTimeout(() => {
      // Start-up is measured to this mark.
      performance.mark("usable");
      useBoot.setState({ painted: true });
    }),
  );
}

/** Deferred, because React holds back for 300 ms any code that an urgent update has had to wait for. */
export const usePainted = () => useDeferredValue(useBoot((boot) => Boolean(boot.painted)));

export const isMac = () => useBoot.getState().start?.platform === "darwin";

/** Writes a path from the folder it is in, if it is in that one, and otherwise from the home folder. */
export function shortPath(path: string, folder?: string) {
  const from = (base?: string) => (base && /^[\\/]/.test(path.slice(base.length)) && path.startsWith(base) ? base : "");
  if (from(folder)) return path.slice(from(folder).length + 1);
  const home = from(useBoot.getState().start?.home);
  return home ? `~${path.slice(home.length)}` : path;
}
