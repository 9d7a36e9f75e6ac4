import { backend } from "../api";
import { draftOf, editDraft } from "./drafts";
import { inOrder } from "./order";
import { rules } from "./rules";
import { sendDraft } from "./send";
import { report } from "./toasts";
import { goToEnd } from "./transcript";
import { idsOf, isSideQuestion, restored, unsentOf, withdrawn } from "./unsent";
import { openDialog } from "./view";

/** The command that a text starts with, if it clears or summarises the conversation and has words after it. */
function destructiveCommandIn(text: string) {
  const name = /^\s*\/(\S+)\s+\S/.exec(text)?.[1];
  return name && rules().destructiveCommands.includes(name.toLowerCase()) ? `/${name}` : undefined;
}

/** Goes on with a text at once, unless it could be either a destructive command or a sentence: then it asks which. */
export function askIfCommand(text: string, proceed: (asCommand: boolean) => void) {
  const command = destructiveCommandIn(text);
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
