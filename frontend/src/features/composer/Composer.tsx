import { Paperclip, Square } from "lucide-react";
import { memo, useEffect, useRef, useState } from "react";
import { backend, type chat } from "../../api";
import { attachFiles, useAttaching } from "../../state/attach";
import { editDraft, useDrafts } from "../../state/drafts";
import { endIntent, showIntent } from "../../state/intent";
import { inOrder } from "../../state/order";
import { stopTurn } from "../../state/sessions";
import { report } from "../../state/toasts";
import { shelveUnsentReplies } from "../../state/typing";
import { isSideQuestion } from "../../state/unsent";
import { focusComposer } from "../../state/view";
import { IconButton } from "../../ui/Button";
import { AsideBar } from "./AsideBar";
import { Attachments } from "./Attachments";
import { ChoicePickers } from "./ChoicePickers";
import { ContextMeter } from "./ContextMeter";
import { useDragging } from "./drop";
import { MessageBox } from "./MessageBox";
import { Queue } from "./Queue";
import { SendButton } from "./SendButton";
import { Shelf } from "./Shelf";

interface Props {
  session: chat.Session;
  catalog?: chat.Catalog;
}

export function Composer({ session, catalog }: Props) {
  const { id } = session;
  const draft = useDrafts((drafts) => drafts[id]);
  const attaching = useAttaching((counts) => Boolean(counts[id]));
  const [holding, setHolding] = useState(false);
  const side = draft !== undefined && isSideQuestion(draft);
  const intends = side || holding;

  useEffect(() => {
    if (intends) return () => endIntent(id);
  }, [intends, id]);
  useEffect(() => {
    if (intends && draft) showIntent(id);
  }, [intends, id, draft]);

  const asking = session.status === "needsYou" || session.asidesWaiting > 0;
  const loaded = draft !== undefined;
  useEffect(() => {
    if (loaded && !asking) shelveUnsentReplies(id);
  }, [loaded, asking, id]);

  // Its room is kept while the draft is read, so that the transcript above does not move.
  if (!draft) return <div className="h-[86px]" />;
  const detach = (gone: chat.Attachment) =>
    editDraft(id, (draft) => ({ ...draft, attachments: draft.attachments.filter((each) => each !== gone) }));
  return (
    <>
      <div className="flex max-h-[30vh] flex-col gap-1 overflow-y-auto empty:hidden">
        <Queue session={session} />
        <Shelf sessionId={id} shelf={draft.shelf} />
        <Attachments attachments={draft.attachments} pending={attaching} onRemove={detach} />
      </div>
      <div className="flex flex-col gap-1.5">
        <MessageBox session={session} draft={draft} commands={catalog?.commands}>
          <AttachButton sessionId={id} />
          {session.status !== "idle" && (
            <IconButton
              tone="plain"
              label="Stop"
              icon={Square}
              className="*:size-3 *:fill-current"
              onClick={() => stopTurn(session)}
            />
          )}
          <SendButton session={session} draft={draft} open={holding} onOpenChange={setHolding} />
        </MessageBox>
        {side ? <AsideBar session={session} draft={draft} /> : <Toolbar session={session} catalog={catalog} />}
      </div>
      <DropHint />
    </>
  );
}

// Its menus need not be rendered again on every key.
const Toolbar = memo(({ session, catalog }: Props) => {
  const configure = (choices: chat.Choices) =>
    inOrder(session.id, () => backend.ConfigureSession(session.id, choices)).catch(report);
  return (
    <div className="flex min-h-7 items-center pointer-coarse:min-h-10">
      {catalog && <ChoicePickers catalog={catalog} choices={session} onChange={configure} refocus={focusComposer} />}
      <ContextMeter context={session.context} />
    </div>
  );
});

function AttachButton({ sessionId }: { sessionId: string }) {
  const picker = useRef<HTMLInputElement>(null);
  return (
    <>
      <IconButton label="Attach files" icon={Paperclip} onClick={() => picker.current?.click()} />
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          attachFiles(sessionId, target.files ?? []);
          target.value = "";
          focusComposer();
        }}
      />
    </>
  );
}

function DropHint() {
  if (!useDragging()) return null;
  return (
    <div className="pointer-events-none absolute inset-2 z-10 grid place-items-center rounded-xl border-2 border-dashed border-accent bg-accent-soft/90 font-medium text-accent">
      Drop to attach
    </div>
  );
}
