import { create } from "zustand";
import type { Draft } from "./accountDraft";

/** What has been typed into an account's form and not saved. */
export interface Unsaved {
  key?: string;
  draft?: Draft;
}

/** By vendor. It outlasts the tab and the dialog, and is never stored, since it may hold a key. */
export const useUnsaved = create<Record<string, Unsaved>>(() => ({}));

export const unsavedOf = (vendorId: string): Unsaved => useUnsaved.getState()[vendorId] ?? {};

export const setUnsaved = (vendorId: string, unsaved: Unsaved) => useUnsaved.setState({ [vendorId]: unsaved });

export const hasChanges = (unsaved?: Unsaved) => Boolean(unsaved?.draft || unsaved?.key?.trim());
