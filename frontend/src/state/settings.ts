import { create } from "zustand";
import { backend, type chat } from "../api";
import { dismissToasts } from "./toasts";

/** Filled before anything that reads it is shown. */
export const useSettings = create(() => ({}) as chat.Settings);

let newest = 0;

export function receiveSettings({ number, settings }: chat.Event) {
  if (!settings || number < newest) return;
  newest = number;
  const before = new Map(Object.entries(useSettings.getState()));
  for (const [name, value] of Object.entries(settings)) {
    if (before.get(name) !== value) dismissToasts({ cause: name });
  }
  useSettings.setState(settings);
}

/** The change comes back as an event. */
export const updateSettings = (change: Partial<chat.Settings>) => backend.UpdateSettings(change);
