import { create } from "zustand";

export interface Confirmation {
  title: string;
  body: string;
  action: string;
  run: () => void;
}

export type OpenDialog =
  | { name: "palette" }
  | { name: "newSession" }
  | { name: "import" }
  | { name: "export"; sessionId: string }
  | { name: "settings"; target?: string }
  | { name: "rename"; sessionId: string }
  | { name: "image"; title: string; url: string }
  | { name: "schedule"; dueAt?: number; choose: (dueAt: number) => void }
  | { name: "command"; command: string; choose: (asCommand: boolean) => void }
  | ({ name: "confirm" } & Confirmation);

interface View {
  dialog: OpenDialog | null;
  /** The sidebar, where the window is too narrow to keep it beside the transcript. */
  drawer: boolean;
}

export const useView = create<View>(() => ({ dialog: null, drawer: false }));

export const openDialog = (dialog: OpenDialog) => useView.setState({ dialog, drawer: false });
export const closeDialog = () => useView.setState({ dialog: null });
export const showDrawer = (drawer: boolean) => useView.setState({ drawer });

/** The target is the id of a section or of one setting. */
export const openSettings = (target?: string) => openDialog({ name: "settings", target });

export const COMPOSER_ID = "composer";
export const focusComposer = () => document.getElementById(COMPOSER_ID)?.focus();
