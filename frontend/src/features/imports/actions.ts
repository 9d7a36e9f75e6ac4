import { backend, type chat } from "../../api";
import { rules } from "../../state/rules";
import { report, toast } from "../../state/toasts";
import { openDialog } from "../../state/view";

export const openImport = () => openDialog({ name: "import" });

export const exportSession = ({ id }: chat.Session) => openDialog({ name: "export", sessionId: id });

export const canResume = (session: chat.Session) =>
  session.provider === rules().terminalProvider && session.conversationId !== "";

export function copyResumeCommand({ id }: chat.Session) {
  const command = backend.ResumeCommand(id);
  // WebKit allows a write only during the click, so the clipboard is given the promise of the text.
  const item = new ClipboardItem({ "text/plain": command.then((text) => new Blob([text], { type: "text/plain" })) });
  Promise.all([command, navigator.clipboard.write([item])]).then(
    () => toast("Resume command copied. Paste it in a terminal."),
    report,
  );
}
