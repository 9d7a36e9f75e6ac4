import { CalendarClock, CirclePause, ListEnd, Pencil, X } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { backend, type chat } from "../../api";
import { inOrder } from "../../state/order";
import { loadQueue, useQueues } from "../../state/queue";
import { report } from "../../state/toasts";
import { focusComposer, openDialog } from "../../state/view";
import { Button, IconButton } from "../../ui/Button";
import { moment } from "../../ui/format";
import { Waiting } from "./Waiting";

export function Queue({ session: { id } }: { session: chat.Session }) {
  const items = useQueues((queues) => queues[id]?.items);
  useEffect(() => void loadQueue(id), [id]);
  if (!items?.length) return null;
  return (
    <ul aria-label="Waiting messages" className="space-y-1">
      {items.map((queued) => (
        <Item key={queued.id} queued={queued} />
      ))}
    </ul>
  );
}

const update = (queued: chat.Queued) => inOrder(queued.sessionId, () => backend.UpdateQueued(queued));

function statusOf({ held, dueAt, fromPeer }: chat.Queued) {
  const from = fromPeer ? "From a peer · " : "";
  if (held) return from + (dueAt && dueAt < Date.now() ? `Was due ${moment(dueAt)}, not sent` : "On hold");
  return from + (dueAt ? `Sends ${moment(dueAt)}` : "Queued");
}

function Item({ queued }: { queued: chat.Queued }) {
  // The message as it was when editing began. It is held meanwhile, so that it does not go half edited.
  const [original, setOriginal] = useState<chat.Queued>();
  if (original) return <Editor original={original} done={() => setOriginal(undefined)} />;

  const { held, dueAt } = queued;
  const edit = () => update({ ...queued, held: true }).then(() => setOriginal(queued), report);
  const reschedule = () =>
    openDialog({ name: "schedule", dueAt, choose: (dueAt) => update({ ...queued, dueAt, held: false }).catch(report) });
  return (
    <Waiting icon={held ? CirclePause : dueAt ? CalendarClock : ListEnd} message={queued} status={statusOf(queued)}>
      {(held || dueAt > 0) && (
        <Button small onClick={() => update({ ...queued, held: false, dueAt: 0 }).then(focusComposer, report)}>
          Send now
        </Button>
      )}
      {dueAt > 0 && <IconButton small label="Change time" icon={CalendarClock} onClick={reschedule} />}
      <IconButton small label="Edit" icon={Pencil} onClick={edit} />
      <IconButton
        small
        label="Cancel message"
        icon={X}
        onClick={() => backend.CancelQueued(queued.sessionId, queued.id).then(focusComposer, report)}
      />
    </Waiting>
  );
}

function Editor({ original, done }: { original: chat.Queued; done: () => void }) {
  const box = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    box.current?.focus();
    box.current?.setSelectionRange(original.text.length, original.text.length);
  }, [original]);
  const finish = (text: string) =>
    update({ ...original, text })
      .then(done)
      .then(focusComposer, report);
  const save = () => finish(box.current?.value ?? original.text);
  return (
    <li className="flex flex-col gap-1.5 rounded-xl border bg-panel p-1.5">
      <textarea
        ref={box}
        aria-label="Waiting message"
        rows={3}
        defaultValue={original.text}
        className="resize-none rounded-lg border border-line-strong bg-canvas px-2.5 py-1.5 text-sm -outline-offset-1"
        onKeyDown={(event) => {
          if (event.key === "Escape") finish(original.text);
          if (event.key !== "Enter" || event.shiftKey) return;
          event.preventDefault();
          save();
        }}
      />
      <div className="flex justify-end gap-1.5">
        <Button small onClick={() => finish(original.text)}>
          Cancel
        </Button>
        <Button small tone="primary" onClick={save}>
          Save
        </Button>
      </div>
    </li>
  );
}
