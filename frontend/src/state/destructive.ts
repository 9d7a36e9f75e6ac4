import { backend } from "../api";
import { draftOf, editDraft } from "./drafts";
import { inOrder } from "./order";
import { sendDraft } from "./send";
import { report } from "./toasts";
import { goToEnd } from "./transcript";
import { idsOf, isSideQuestion, restored, unsentOf, withdrawn } from "./unsent";
import { openDialog } from "./view";

/** A command that clears or summarises the conversation, with words after it. The backend has the same rule. */
const DESTRUCTIVE = /^\s*(\/(?:clear|reset|new|compact|compress))\s+\S/i;

/** Goes on with a text at once, unless it could be either a destructive command or a sentence: then it asks which. */
export function askIfCommand(text: string, proceed: (asCommand: boolean) => void) {
  const command = DESTRUCTIVE.exec(text)?.[1];
  if (command) openDialog({ name: "command", command, choose: proceed });
  else proceed(false);
}

/** Sends what the composer holds, once it is clear what it means. */
export function submitDraft(sessionId: string, dueAt = 0) {
  const draft = draftOf(sessionId);
  askIfCommand(isSideQuestion(draft) ? "" : draft.text, (asCommand) => {
    if (asCommand) runDraft(sessionId, dueAt);
    else sendDraft(sessionId, { dueAt });
  });
}

function runDraft(sessionId: string, dueAt: number) {
  const unsent = unsentOf(draftOf(sessionId));
  editDraft(sessionId, (draft) => withdrawn(draft, unsent));
  goToEnd(sessionId);
  const run = () => backend.SendCommand(sessionId, unsent.text.trimStart(), idsOf(unsent.attachments), dueAt);
  inOrder(sessionId, run).catch((error) => {
    editDraft(sessionId, (draft) => restored(draft, unsent));
    report(error);
  });
}
