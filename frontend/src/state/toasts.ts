import { create } from "zustand";
import { failureOf, type main } from "../api";
import { openSettings } from "./view";

export interface ToastAction {
  label: string;
  run: () => void;
}

export interface Toast {
  /** A toast replaces an earlier one with the same key. */
  key: string;
  /** An error stays until it is dismissed; news goes by itself. */
  tone: "error" | "news";
  message: string;
  actions: ToastAction[];
}

const MOST_SHOWN = 3;

export const useToasts = create<Toast[]>(() => []);

const without = (key: string) => useToasts.getState().filter((toast) => toast.key !== key);

export const dismissToast = (key: string) => useToasts.setState(without(key), true);

export function toast(message: string, { key = message, tone = "news", actions = [] }: Partial<Toast> = {}) {
  useToasts.setState([...without(key), { key, tone, message, actions }].slice(-MOST_SHOWN), true);
}

export function showFailure({ message, setting }: main.Failure, { key, actions = [] }: Partial<Toast> = {}) {
  const settings = setting ? [{ label: "Open Settings", run: () => openSettings(setting) }] : [];
  toast(message, { key, tone: "error", actions: [...settings, ...actions] });
}

/** For the end of a call that nothing else waits on: `call.catch(report)`. */
export const report = (error: unknown) => showFailure(failureOf(error));
