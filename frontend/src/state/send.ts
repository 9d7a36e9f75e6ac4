import { backend, type chat, failureOf, type main, onEvent } from "../api";
import { useAttaching } from "./attach";
import { draftOf, editDraft } from "./drafts";
import { inOrder } from "./order";
import { dismissToast, showFailure, type ToastAction, toast } from "./toasts";
import { goToEnd } from "./transcript";
import { cleared, idsOf, isBlank, isBtw, isSideQuestion, restored, unsentOf, withdrawn, withoutBtw } from "./unsent";

type Terms = Pick<chat.SideQuestion, "model" | "acceptedUsd">;

const toastKey = (sessionId: string) => `send ${sessionId}`;

/** Sends what the composer holds. Its destination is fixed here, whatever the mode does afterwards. */
export function sendDraft(sessionId: string, { asAside = false, dueAt = 0 } = {}) {
  const unsent = unsentOf(draftOf(sessionId));
  if (isBlank({ ...unsent, text: withoutBtw(unsent.text) })) return;
  if (useAttaching.getState()[sessionId]) return toast("A file is still being attached. Send again in a moment.");
  // Should it come back, the question must still be marked as one: by its /btw, or else by the mode.
  if (asAside && !isBtw(unsent.text)) unsent.asideMode = true;
  if (isSideQuestion(unsent)) ask(sessionId, unsent);
  else tell(sessionId, unsent, dueAt);
  editDraft(sessionId, cleared);
}

function tell(sessionId: string, unsent: chat.Unsent, dueAt: number) {
  inOrder(sessionId, () => backend.SendMessage(sessionId, unsent.text, idsOf(unsent.attachments), dueAt)).catch(
    (error) => {
      editDraft(sessionId, (draft) => restored(draft, unsent));
      showFailure(failureOf(error), { key: toastKey(sessionId) });
    },
  );
  dismissToast(toastKey(sessionId));
  if (!dueAt) goToEnd(sessionId);
}

/** Asks a stored question again. A copy that its failure put back in the composer goes with it. */
export function retryAside({ sessionId, text, attachments }: chat.Message) {
  const unsent = { text, attachments: attachments ?? [], asideMode: true };
  ask(sessionId, unsent);
  editDraft(sessionId, (draft) => withdrawn(withdrawn(draft, unsent), { ...unsent, text: `/btw ${text}` }));
}

function ask(sessionId: string, unsent: chat.Unsent, terms: Terms = {}) {
  const question = { sessionId, text: withoutBtw(unsent.text), attachmentIds: idsOf(unsent.attachments), ...terms };
  inOrder(sessionId, () => {
    const asking = backend.SendAside(question).catch((error) => takeBack(sessionId, unsent, failureOf(error)));
    return begun(sessionId, asking);
  });
  dismissToast(toastKey(sessionId));
  goToEnd(sessionId);
}

/**
 * Settles once the question is stored or refused. The lane is held that long and no longer, so that
 * several asides run at once, yet the end of the intent cannot overtake one and drop its process.
 */
function begun(sessionId: string, asking: Promise<void>) {
  let stopListening = () => {};
  const stored = new Promise<void>((resolve) => {
    stopListening = onEvent("session:output", ({ message }) => {
      if (message?.sessionId === sessionId && message.aside) resolve();
    });
  });
  return Promise.race([asking, stored]).finally(stopListening);
}

function takeBack(sessionId: string, unsent: chat.Unsent, failure: main.Failure) {
  const { asideMode } = draftOf(sessionId);
  editDraft(sessionId, (draft) => restored(draft, unsent));
  const resend = (label: string, terms: Terms): ToastAction => ({
    label,
    run() {
      ask(sessionId, unsent, terms);
      editDraft(sessionId, (draft) => {
        const rest = withdrawn(draft, unsent);
        // A one-shot question turned the mode on only for as long as it sat in the composer.
        return isBlank(rest) ? { ...rest, asideMode: asideMode && rest.asideMode } : rest;
      });
    },
  });
  const { offer, code } = failure;
  const actions = offer ? [resend("Send once anyway", { acceptedUsd: offer.estimateUsd })] : [];
  if (offer?.model && offer.label) actions.push(resend(offer.label, { model: offer.model }));
  const message = code === "UNPROCESSABLE" ? failure.message : "Could not send aside. The session may have ended.";
  showFailure({ ...failure, message }, { key: toastKey(sessionId), actions });
}
