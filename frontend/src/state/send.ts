import { backend, type chat, type Failure, failureOf } from "../api";
import { useAttaching } from "./attach";
import { draftOf, editDraft } from "./drafts";
import { inOrder } from "./order";
import { showSession, titleOf, useSessions } from "./sessions";
import { dismissToast, showFailure, type ToastAction, toast } from "./toasts";
import { goToEnd, useTranscript } from "./transcript";
import { cleared, idsOf, isBlank, isBtw, isSideQuestion, restored, unsentOf, withdrawn, withoutBtw } from "./unsent";

type Terms = Pick<chat.SideQuestion, "model" | "acceptedUsd">;

interface SendOptions {
  asAside?: boolean;
  dueAt?: number;
  terms?: Terms;
}

const toastKey = (sessionId: string) => `send ${sessionId}`;

/** Sends what the composer holds. Its destination is fixed here, whatever the mode does afterwards. */
export function sendDraft(sessionId: string, { asAside = false, dueAt = 0, terms }: SendOptions = {}) {
  const unsent = unsentOf(draftOf(sessionId));
  if (isBlank({ ...unsent, text: withoutBtw(unsent.text) })) return;
  if (useAttaching.getState()[sessionId]) return toast("A file is still being attached. Send again in a moment.");
  // Should it come back, the question must still be marked as one: by its /btw, or else by the mode.
  if (asAside && !isBtw(unsent.text)) unsent.asideMode = true;
  if (isSideQuestion(unsent)) ask(sessionId, unsent, terms);
  else sendToMain(sessionId, unsent, dueAt);
  editDraft(sessionId, cleared);
}

function sendToMain(sessionId: string, unsent: chat.Unsent, dueAt: number) {
  inOrder(sessionId, () => backend.SendMessage(sessionId, unsent.text, idsOf(unsent.attachments), dueAt)).catch(
    (error) => {
      editDraft(sessionId, (draft) => restored(draft, unsent));
      showFailure(failureOf(error), { key: toastKey(sessionId) });
    },
  );
  dismissToast(toastKey(sessionId));
  if (!dueAt) goToEnd(sessionId);
}

const DOUBLE_CLICK_MILLIS = 500;

/** The questions whose retries have not ended yet. */
const retrying = new Set<string>();

/** Asks a stored question again, of the same model. A copy that its failure put back in the composer goes with it. */
export function retryAside({ id, sessionId, text, attachments, aside }: chat.Message, acceptedUsd?: number) {
  if (retrying.has(id)) return;
  retrying.add(id);
  const unsent = { text, attachments: attachments ?? [], asideMode: true };
  const terms = { model: aside?.askedModel, acceptedUsd };
  ask(sessionId, unsent, terms, () => setTimeout(() => retrying.delete(id), DOUBLE_CLICK_MILLIS));
  editDraft(sessionId, (draft) => withdrawn(draft, unsent));
  editDraft(sessionId, (draft) => withdrawn(draft, { ...unsent, text: `/btw ${text}` }));
}

interface Asked {
  sessionId: string;
  unsent: chat.Unsent;
  terms: Terms;
  onEnd?: () => void;
}

/** The asides that this page has asked and that have not ended, by id. */
const asked = new Map<string, Asked>();

/** A UUID without hyphens. crypto.randomUUID is missing where a web view does not count the page as secure. */
function newId() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** The lane is held until the question is stored, so that the end of the intent cannot overtake it. */
function ask(sessionId: string, unsent: chat.Unsent, terms: Terms = {}, onEnd?: () => void) {
  const id = newId();
  const text = withoutBtw(unsent.text);
  const question = { id, sessionId, text, attachmentIds: idsOf(unsent.attachments), ...terms };
  asked.set(id, { sessionId, unsent, terms, onEnd });
  inOrder(sessionId, () => backend.SendAside(question)).catch((error) => endAside(id, failureOf(error)));
  dismissToast(toastKey(sessionId));
  goToEnd(sessionId);
}

export function receiveAsideEnd({ sidechainGroupId, failure }: chat.Event) {
  if (sidechainGroupId) endAside(sidechainGroupId, failure);
}

function endAside(id: string, failure?: Failure) {
  const aside = asked.get(id);
  if (!aside) return;
  asked.delete(id);
  if (failure) giveBack(aside, failure);
  aside.onEnd?.();
}

/** Puts a question that got no answer back in the composer, and says why. */
function giveBack({ sessionId, unsent, terms }: Asked, failure: Failure) {
  editDraft(sessionId, (draft) => restored(draft, unsent));
  const session = useSessions.getState().byId[sessionId];
  const title = session ? `In “${titleOf(session)}”` : "";
  const onScreen = useTranscript.getState().sessionId === sessionId;
  let message = failure.message;
  if (failure.code !== "UNPROCESSABLE") {
    message = `Could not send aside. The session may have ended.\n${title}: ${failure.message}`;
  } else if (!onScreen) {
    message += `\n${title}.`;
  }
  // An offer spends money on a question, so it is made only where that question can be seen.
  const actions = onScreen
    ? offersOf(sessionId, unsent, terms, failure)
    : [{ label: "Show session", run: () => showSession(sessionId) }];
  showFailure({ ...failure, message }, { key: toastKey(sessionId), actions });
}

function offersOf(sessionId: string, unsent: chat.Unsent, terms: Terms, { offer }: Failure): ToastAction[] {
  if (!offer) return [];
  const action = (label: string, terms: Terms) => ({ label, run: () => sendAgain(sessionId, unsent, terms) });
  const anyway = action("Send once anyway", { ...terms, acceptedUsd: offer.estimateUsd });
  return offer.model && offer.label ? [anyway, action(offer.label, { model: offer.model })] : [anyway];
}

/** Sends a question that came back, as the user has since corrected it. */
function sendAgain(sessionId: string, unsent: chat.Unsent, terms: Terms) {
  const draft = draftOf(sessionId);
  if (draft.shelf.includes(unsent)) {
    ask(sessionId, unsent, terms);
    editDraft(sessionId, (draft) => ({ ...draft, shelf: draft.shelf.filter((other) => other !== unsent) }));
  } else if (isSideQuestion(draft) && !isBlank(draft)) {
    sendDraft(sessionId, { terms });
  } else {
    toast("The message box no longer holds that side question, so nothing was sent.");
  }
}
