import { closeDialog } from "../../state/view";
import { Button } from "../../ui/Button";
import { Dialog, DialogForm } from "../../ui/Dialog";

interface Props {
  command: string;
  choose: (asCommand: boolean) => void;
}

/** Asks what is meant by a text that starts with a destructive command. Enter takes the harmless way. */
export function CommandOrMessage({ command, choose }: Props) {
  const answer = (asCommand: boolean) => {
    closeDialog();
    choose(asCommand);
  };
  const effect = /^\/comp/i.test(command)
    ? "replaces what the agent remembers with a summary, and takes the words after it as instructions for that summary"
    : "makes the agent forget this conversation, and the words after it never reach the agent";
  return (
    <Dialog title={`Run ${command}?`} onClose={closeDialog}>
      <DialogForm
        onSubmit={() => answer(false)}
        action={
          <Button data-autofocus type="submit" tone="primary">
            Send as a message
          </Button>
        }
      >
        <p className="text-muted">
          As a command, {command} {effect}.
        </p>
        <Button tone="danger" className="self-start" onClick={() => answer(true)}>
          Run {command}
        </Button>
      </DialogForm>
    </Dialog>
  );
}
