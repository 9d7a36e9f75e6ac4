import { useState } from "react";
import { backend, failureOf } from "../../api";
import { useSessions } from "../../state/sessions";
import { closeDialog } from "../../state/view";
import { Button } from "../../ui/Button";
import { Dialog, DialogForm } from "../../ui/Dialog";
import { Input, Problem } from "../../ui/Field";

export function Rename({ sessionId }: { sessionId: string }) {
  const [title, setTitle] = useState(useSessions.getState().byId[sessionId]?.title ?? "");
  const [problem, setProblem] = useState("");
  const rename = () =>
    backend.RenameSession(sessionId, title).then(closeDialog, (error) => setProblem(failureOf(error).message));
  return (
    <Dialog title="Rename session" onClose={closeDialog}>
      <DialogForm
        onSubmit={rename}
        action={
          <Button type="submit" tone="primary">
            Rename
          </Button>
        }
      >
        <Input
          data-autofocus
          aria-label="Title"
          value={title}
          onFocus={(event) => event.target.select()}
          onChange={(event) => setTitle(event.target.value)}
        />
        <Problem>{problem}</Problem>
      </DialogForm>
    </Dialog>
  );
}
