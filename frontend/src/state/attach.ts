import { create } from "zustand";
import { backend, type chat, failureOf } from "../api";
import { editDraft } from "./drafts";
import { inOrder } from "./order";
import { rules } from "./rules";
import { dismissToasts, showFailure, toast } from "./toasts";

/** The cause of a file's refusal, which passes with the next files or the next message. */
export const ATTACHING = "attaching";

/** How many files are on their way into each session's draft. */
export const useAttaching = create<Record<string, number>>(() => ({}));

function attach(sessionId: string, store: () => Promise<chat.Attachment>) {
  const count = (step: number) => useAttaching.setState((all) => ({ [sessionId]: (all[sessionId] ?? 0) + step }));
  count(1);
  inOrder(`attach ${sessionId}`, store)
    .then((added) => editDraft(sessionId, (draft) => ({ ...draft, attachments: [...draft.attachments, added] })))
    .catch((error) => showFailure(failureOf(error), { sessionId, cause: ATTACHING }))
    .finally(() => count(-1));
}

const base64Of = (file: File) =>
  new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split("base64,")[1] ?? "");
    reader.onerror = () => reject(new Error(`${file.name} can't be read. To point the agent at a folder, type @.`));
    reader.readAsDataURL(file);
  });

export function attachFiles(sessionId: string, files: Iterable<File>) {
  dismissToasts({ sessionId, cause: ATTACHING });
  const { maxAttachmentBytes } = rules();
  for (const file of files) {
    // The backend would refuse it too, but only after it had been read into the page.
    if (file.size > maxAttachmentBytes) {
      const advice = "Put it in the project folder and mention it with @.";
      toast(`${file.name} is over the limit of ${maxAttachmentBytes / 2 ** 20} MB. ${advice}`, {
        tone: "error",
        sessionId,
        cause: ATTACHING,
      });
    } else {
      attach(sessionId, async () => backend.Attach(sessionId, file.name, await base64Of(file)));
    }
  }
}

export function attachPaths(sessionId: string, paths: string[]) {
  dismissToasts({ sessionId, cause: ATTACHING });
  for (const path of paths) attach(sessionId, () => backend.AttachPath(sessionId, path));
}
