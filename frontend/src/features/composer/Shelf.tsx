import { Undo2, X } from "lucide-react";
import type { chat } from "../../api";
import { editDraft } from "../../state/drafts";
import { toast } from "../../state/toasts";
import { isSideQuestion, swapped } from "../../state/unsent";
import { focusComposer } from "../../state/view";
import { Button, IconButton } from "../../ui/Button";
import { Waiting } from "./Waiting";

/** Unsent text that had to make way for what the composer now holds. */
export function Shelf({ sessionId, shelf }: { sessionId: string; shelf: chat.Unsent[] }) {
  if (shelf.length === 0) return null;
  const edit = (change: (draft: chat.Draft) => chat.Draft) => {
    editDraft(sessionId, change);
    focusComposer();
  };
  const discard = (unsent: chat.Unsent) => {
    edit((draft) => ({ ...draft, shelf: draft.shelf.filter((each) => each !== unsent) }));
    const undo = () => edit((draft) => ({ ...draft, shelf: [...draft.shelf, unsent] }));
    toast("Draft discarded.", { actions: [{ label: "Undo", run: undo }] });
  };
  return (
    <ul aria-label="Unsent drafts" className="space-y-1">
      {shelf.map((unsent, index) => (
        <Waiting
          key={index}
          icon={Undo2}
          message={unsent}
          status={isSideQuestion(unsent) ? "Unsent aside" : "Unsent message"}
        >
          <Button small onClick={() => edit((draft) => swapped(draft, unsent))}>
            Bring back
          </Button>
          <IconButton small label="Discard" icon={X} onClick={() => discard(unsent)} />
        </Waiting>
      ))}
    </ul>
  );
}
