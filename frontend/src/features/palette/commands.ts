import {
  Archive,
  ArrowDown,
  ArrowUp,
  Download,
  FolderOpen,
  Import,
  type LucideIcon,
  Pencil,
  Search,
  Settings,
  ShieldQuestion,
  Square,
  SquarePen,
  SquareTerminal,
  TextCursor,
  Trash2,
} from "lucide-react";
import { type chat, onCommand } from "../../api";
import { isMac } from "../../state/boot";
import { currentSession, openFolder, showSession, stopTurn, useSessions } from "../../state/sessions";
import { focusComposer, openDialog, openSettings } from "../../state/view";
import { canResume, copyResumeCommand, exportSession, openImport } from "../imports/actions";
import { deleteSession, renameSession, toggleArchived } from "../sessions/actions";
import { groupByFolder } from "../sessions/grouping";

export interface Command {
  /** A native menu names the command by this. */
  id: string;
  label: string;
  icon: LucideIcon;
  /** With Ctrl, or ⌘ on a Mac. */
  key?: string;
  run: () => void;
}

function step(by: number) {
  const { byId, currentId } = useSessions.getState();
  const listed = groupByFolder(byId).flatMap(([, sessions]) => sessions);
  const next = listed.at((listed.findIndex(({ id }) => id === currentId) + by) % listed.length);
  if (next) showSession(next.id);
}

const focusPrompt = () => document.querySelector<HTMLElement>("[data-prompt] :is(input, [data-approves])")?.focus();

const GENERAL: Command[] = [
  { id: "new-session", label: "New session", icon: SquarePen, key: "n", run: () => openDialog({ name: "newSession" }) },
  { id: "open-folder", label: "Open a folder", icon: FolderOpen, key: "o", run: openFolder },
  { id: "import", label: "Import sessions", icon: Import, run: openImport },
  { id: "settings", label: "Settings", icon: Settings, key: ",", run: () => openSettings() },
  { id: "palette", label: "Search", icon: Search, key: "k", run: () => openDialog({ name: "palette" }) },
  { id: "next-session", label: "Next session", icon: ArrowDown, key: "]", run: () => step(1) },
  { id: "previous-session", label: "Previous session", icon: ArrowUp, key: "[", run: () => step(-1) },
];

// Nothing here turns aside mode on: a key that does so traps people in it.
const ofSession = (session: chat.Session): Command[] => [
  { id: "compose", label: "Go to the message box", icon: TextCursor, key: "l", run: focusComposer },
  { id: "prompt", label: "Go to what needs approval", icon: ShieldQuestion, key: "j", run: focusPrompt },
  { id: "stop", label: "Stop the agent", icon: Square, key: ".", run: () => stopTurn(session) },
  { id: "rename", label: "Rename session", icon: Pencil, run: () => renameSession(session) },
  { id: "export", label: "Export session", icon: Download, run: () => exportSession(session) },
  ...(canResume(session)
    ? [{ id: "resume", label: "Copy resume command", icon: SquareTerminal, run: () => copyResumeCommand(session) }]
    : []),
  {
    id: "archive",
    label: session.archived ? "Unarchive session" : "Archive session",
    icon: Archive,
    run: () => toggleArchived(session),
  },
  { id: "delete", label: "Delete session", icon: Trash2, run: () => deleteSession(session) },
];

/** What can be done now: from the palette, by its key, or from a native menu. */
export function commands() {
  const session = currentSession();
  return session ? [...GENERAL, ...ofSession(session)] : GENERAL;
}

export function listenForCommands() {
  onCommand((id) =>
    commands()
      .find((command) => command.id === id)
      ?.run(),
  );
  window.addEventListener("keydown", (event) => {
    if (!(isMac() ? event.metaKey : event.ctrlKey) || event.altKey || event.shiftKey) return;
    const command = commands().find(({ key }) => key === event.key.toLowerCase());
    if (!command) return;
    event.preventDefault();
    command.run();
  });
}
