import { create } from "zustand";
import { type Failure, failureOf } from "../api";
import { openSettings } from "./view";

export interface ToastAction {
  label: string;
  run: () => void;
}

export interface Toast {
  /** A toast replaces an earlier one with the same key. */
  key: string;
  /** An error stays until it is dismissed or its cause has passed; news goes by itself. */
  tone: "error" | "news";
  message: string;
  actions: ToastAction[];
  /** An error goes when the user leaves this session. It is the one on screen unless given, and null for the whole app. */
  sessionId: string | null;
  /** Names what would mend it, such as a setting, so that whatever does so can dismiss it. */
  cause?: string;
}

const MOST_SHOWN = 3;

export const useToasts = create<Toast[]>(() => []);

const without = (key: string) => useToasts.getState().filter((toast) => toast.key !== key);

export const dismissToast = (key: string) => useToasts.setState(without(key), true);

/** Dismisses the errors that have all of the given fields. */
export function dismissToasts(like: Partial<Pick<Toast, "sessionId" | "cause">>) {
  const matches = ({ tone, sessionId, cause }: Toast) =>
    tone === "error" && (like.sessionId ?? sessionId) === sessionId && (like.cause ?? cause) === cause;
  const toasts = useToasts.getState();
  if (toasts.some(matches))
    useToasts.setState(
      toasts.filter((toast) => !matches(toast)),
      true,
    );
}

let sessionOnScreen = "";

/** Notes which session is on screen, and dismisses the errors of the one that was. */
export function showToastsOf(sessionId: string) {
  if (sessionId !== sessionOnScreen) dismissToasts({ sessionId: sessionOnScreen });
  sessionOnScreen = sessionId;
}

export function toast(message: string, options: Partial<Toast> = {}) {
  const { key = message, tone = "news", actions = [], sessionId = sessionOnScreen, cause } = options;
  useToasts.setState([...without(key), { key, tone, message, actions, sessionId, cause }].slice(-MOST_SHOWN), true);
}

export function showFailure({ message, setting }: Failure, options: Partial<Toast> = {}) {
  const settings = setting ? [{ label: "Open Settings", run: () => openSettings(setting) }] : [];
  toast(message, { cause: setting, ...options, tone: "error", actions: [...settings, ...(options.actions ?? [])] });
}

/** For the end of a call that nothing else waits on: `call.catch(report)`. */
export const report = (error: unknown) => showFailure(failureOf(error));
