import { useDeferredValue } from "react";
import { create } from "zustand";
import { type api, backend, type chat, type EventName, failureOf, onEvent } from "../api";
import { ATTACHING } from "./attach";
import { followDraft, loadDraft, saveDrafts } from "./drafts";
import { receiveQueue } from "./queue";
import { receiveRules } from "./rules";
import { receiveAsideEnd } from "./send";
import { forgetSession, receiveSessions, reportView, showSession } from "./sessions";
import { receiveSettings, useSettings } from "./settings";
import { dismissToasts, toast } from "./toasts";
import { openTranscript, receiveMessage, removeAside, useTranscript } from "./transcript";

interface Boot {
  start?: Omit<api.Start, "sessions" | "settings" | "rules">;
  /** Why the app cannot work at all. */
  fatal?: string;
  /** The first frame is on screen. What the composer can do without waits for this. */
  painted?: boolean;
}

export const useBoot = create<Boot>(() => ({}));

/** The run of the app that this page was loaded from. */
let epoch: string | undefined;

/** Loads the page afresh, once its typing is stored. */
function reload() {
  saveDrafts().then(() => location.reload());
}

/** Listens for an event. One from another run of the app means that all this page holds is out of date. */
function on(name: EventName, listener: (event: chat.Event) => void) {
  onEvent(name, (event) => {
    if (epoch === undefined || event.epoch === epoch) listener(event);
    else reload();
  });
}

function listen() {
  on("app:behind", reload);
  on("session:draft", followDraft);
  on("session:aside-ended", receiveAsideEnd);
  on("session:output", receiveMessage);
  on("session:output", ({ message }) => {
    if (message?.role === "operator") dismissToasts({ sessionId: message.sessionId, cause: ATTACHING });
  });
  on("session:aside-removed", removeAside);
  on("session:changed", ({ session }) => session && receiveSessions([session]));
  on("session:deleted", ({ sessionId }) => forgetSession(sessionId));
  on("session:queue", receiveQueue);
  on("session:reload", ({ sessionId }) => {
    if (sessionId === useTranscript.getState().sessionId) openTranscript(sessionId, useTranscript.getState().target);
  });
  on("settings:changed", receiveSettings);
  on("app:problem", ({ problem }) => {
    if (problem) toast(problem, { tone: "error", sessionId: null, cause: "app:problem" });
    else dismissToasts({ cause: "app:problem" });
  });
  on("app:open", ({ sessionId }) => showSession(sessionId));
  window.addEventListener("focus", reportView);
  window.addEventListener("blur", reportView);
}

export async function boot() {
  listen();
  try {
    const { sessions, settings, rules, ...start } = await backend.Boot();
    epoch = start.epoch;
    receiveRules(rules);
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

/** How a shortcut with this key is written. */
export const chord = (key: string) => (isMac() ? "⌘" : "Ctrl+") + key.toUpperCase();

/** Writes a path from the folder it is in, if it is in that one, and otherwise from the home folder. */
export function shortPath(path: string, folder?: string) {
  if (folder && isInside(path, folder)) return path.slice(folder.length + 1);
  const home = useBoot.getState().start?.home;
  if (home && isInside(path, home)) return `~${path.slice(home.length)}`;
  return path;
}

const isInside = (path: string, folder: string) => path.startsWith(`${folder}/`) || path.startsWith(`${folder}\\`);
