import { backend, type chat } from "../../api";
import { leaveSession, showSession, titleOf } from "../../state/sessions";
import { report, toast } from "../../state/toasts";
import { openDialog } from "../../state/view";

export const renameSession = ({ id }: chat.Session) => openDialog({ name: "rename", sessionId: id });

export function toggleArchived({ id, archived }: chat.Session) {
  const undo = () => backend.ArchiveSession(id, false).then(() => showSession(id), report);
  if (archived) return undo();
  return backend.ArchiveSession(id, true).then(() => {
    leaveSession(id);
    toast("Session archived.", { actions: [{ label: "Undo", run: undo }] });
  }, report);
}

export const deleteSession = (session: chat.Session) =>
  openDialog({
    name: "confirm",
    title: "Delete this session?",
    body: `“${titleOf(session)}” will be removed from Asides for good, with its asides and attachments. The files in its folder stay as they are.`,
    action: "Delete",
    run: () => backend.DeleteSession(session.id).catch(report),
  });
