import { type Confirmation, closeDialog } from "../../state/view";
import { Button } from "../../ui/Button";
import { Dialog, DialogForm } from "../../ui/Dialog";

export function Confirm({ title, body, action, run }: Confirmation) {
  const confirm = () => {
    closeDialog();
    run();
  };
  return (
    <Dialog title={title} onClose={closeDialog}>
      <DialogForm
        onSubmit={confirm}
        action={
          <Button type="submit" tone="danger">
            {action}
          </Button>
        }
      >
        <p className="text-muted wrap-anywhere">{body}</p>
      </DialogForm>
    </Dialog>
  );
}
