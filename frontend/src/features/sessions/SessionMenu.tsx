import {
  Archive,
  ArchiveRestore,
  Download,
  Ellipsis,
  MessageCircleDashed,
  Pencil,
  SquareTerminal,
  Trash2,
} from "lucide-react";
import type { chat } from "../../api";
import { setAsideMode, useDrafts } from "../../state/drafts";
import { focusComposer } from "../../state/view";
import { IconButton } from "../../ui/Button";
import { Menu, MenuCheck, MenuItem, MenuSeparator } from "../../ui/Menu";
import { canResume, copyResumeCommand, exportSession } from "../imports/actions";
import { deleteSession, renameSession, toggleArchived } from "./actions";

export function SessionMenu({ session }: { session: chat.Session }) {
  const asideMode = useDrafts((drafts) => drafts[session.id]?.asideMode ?? false);
  return (
    <Menu trigger={<IconButton label="Session options" icon={Ellipsis} />} refocus={focusComposer}>
      <MenuCheck
        label="Aside Mode"
        icon={MessageCircleDashed}
        checked={asideMode}
        onChange={(on) => setAsideMode(session.id, on)}
      />
      <MenuSeparator />
      <MenuItem label="Rename" icon={Pencil} onSelect={() => renameSession(session)} />
      <MenuItem label="Export" icon={Download} onSelect={() => exportSession(session)} />
      {canResume(session) && (
        <MenuItem label="Copy resume command" icon={SquareTerminal} onSelect={() => copyResumeCommand(session)} />
      )}
      <MenuItem
        label={session.archived ? "Unarchive" : "Archive"}
        icon={session.archived ? ArchiveRestore : Archive}
        onSelect={() => toggleArchived(session)}
      />
      <MenuSeparator />
      <MenuItem danger label="Delete session" icon={Trash2} onSelect={() => deleteSession(session)} />
    </Menu>
  );
}
