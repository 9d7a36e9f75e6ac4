import { CalendarClock, CirclePause, ListEnd, Pencil, X } from "lucide-react";
import { useEffect, useRef } from "react";
import type { chat } from "../../api";
import { askIfCommand } from "../../state/destructive";
import { blocks, cancelQueued, changeQueued, loadQueue, useQueues } from "../../state/queue";
import { report, toast } from "../../state/toasts";
import { editKey, keepTyping, removeTyping, shelve, typedIn } from "../../state/typing";
import { focusComposer, openDialog } from "../../state/view";
import { Button, IconButton } from "../../ui/Button";
import { moment } from "../../ui/format";
import { VERBATIM } from "./verbatim";
import { Waiting } from "./Waiting";

export function Queue({ session: { id } }: { session: chat.Session }) {
  const items = useQueues((queues) => queues[id]?.items);
  useEffect(() => void loadQueue(id), [id]);
  if (!items?.length) return null;
  const firstBlocked = items.findIndex(blocks);
  return (
    <ul aria-label="Waiting messages" className="space-y-1">
      {items.map((queued, index) =>
        queued.editing ? (
          <Editor key={queued.id} queued={queued} />
        ) : (
          <Item key={queued.id} queued={queued} heldBack={firstBlocked >= 0 && firstBlocked < index} />
        ),
      )}
    </ul>
  );
}

function statusOf({ held, dueAt }: chat.Queued, heldBack: boolean) {
  if (held) return dueAt ? `Was due ${moment(dueAt)}, not sent` : "On hold";
  if (dueAt > Date.now()) return `Sends ${moment(dueAt)}${heldBack ? ", after the message above" : ""}`;
  return heldBack ? "Waits for the message above" : "Queued";
}

function iconOf({ held, dueAt }: chat.Queued) {
  if (held) return CirclePause;
  return dueAt ? CalendarClock : ListEnd;
}

function Item({ queued, heldBack }: { queued: chat.Queued; heldBack: boolean }) {
  const { held, dueAt, fromPeer } = queued;
  const reschedule = () =>
    openDialog({
      name: "schedule",
      dueAt,
      choose: (dueAt) => changeQueued(queued, { action: "reschedule", dueAt }).catch(report),
    });
  const status = (fromPeer ? "From a peer · " : "") + statusOf(queued, heldBack);
  return (
    <Waiting icon={iconOf(queued)} message={queued} status={status}>
      {(held || heldBack || dueAt > 0) && (
        <Button small onClick={() => changeQueued(queued, { action: "sendNow" }).then(focusComposer, report)}>
          Send now
        </Button>
      )}
      {dueAt > 0 && <IconButton small label="Change time" icon={CalendarClock} onClick={reschedule} />}
      <IconButton
        small
        label="Edit"
        icon={Pencil}
        onClick={() => changeQueued(queued, { action: "beginEdit" }).catch(report)}
      />
      <IconButton
        small
        label="Cancel message"
        icon={X}
        onClick={() => cancelQueued(queued).then(focusComposer, report)}
      />
    </Waiting>
  );
}

function Editor({ queued }: { queued: chat.Queued }) {
  const { sessionId } = queued;
  const key = editKey(queued.id);
  const typed = () => typedIn(sessionId, key) ?? queued.text;
  const box = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    const end = box.current?.value.length ?? 0;
    box.current?.focus();
    box.current?.setSelectionRange(end, end);
  }, []);

  async function close(change: Omit<chat.QueueChange, "id">) {
    await changeQueued(queued, change);
    removeTyping(sessionId, [key]);
    focusComposer();
  }
  function save() {
    const text = typed();
    askIfCommand(text, (asCommand) => close({ action: "saveEdit", text, asCommand }).catch(report));
  }
  function cancel() {
    const text = typed();
    const keep = { label: "Keep as a draft", run: () => shelve(sessionId, text) };
    const offer = () => text !== queued.text && toast("Your changes were discarded.", { actions: [keep] });
    close({ action: "cancelEdit" }).then(offer, report);
  }
  return (
    <li className="flex flex-col gap-1.5 rounded-xl border bg-panel p-1.5">
      <textarea
        ref={box}
        aria-label="Waiting message"
        rows={3}
        {...VERBATIM}
        defaultValue={typed()}
        className="resize-none rounded-lg border border-line-strong bg-canvas px-2.5 py-1.5 text-sm -outline-offset-1"
        onChange={({ target }) => keepTyping(sessionId, { [key]: target.value })}
        onKeyDown={(event) => {
          if (event.key === "Escape") cancel();
          if (event.key !== "Enter" || event.shiftKey) return;
          event.preventDefault();
          save();
        }}
      />
      <div className="flex justify-end gap-1.5">
        <Button small onClick={cancel}>
          Cancel
        </Button>
        <Button small tone="primary" onClick={save}>
          Save
        </Button>
      </div>
    </li>
  );
}
