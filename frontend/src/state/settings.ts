import { create } from "zustand";
import { backend, type chat } from "../api";

/** Filled before anything that reads it is shown. */
export const useSettings = create(() => ({}) as chat.Settings);

let newest = 0;

export function receiveSettings({ number, settings }: chat.Event) {
  if (!settings || number < newest) return;
  newest = number;
  useSettings.setState(settings);
}

/** The change comes back as an event. */
export const updateSettings = (change: Partial<chat.Settings>) => backend.UpdateSettings(change);
