import { ArrowLeft, Check, CircleAlert, CircleStop } from "lucide-react";
import type { chat } from "../../api";
import { setAsideMode } from "../../state/drafts";
import { showPrompt, useTranscript } from "../../state/transcript";
import { Button } from "../../ui/Button";
import { AsidePill, Spinner } from "../../ui/marks";
import { Price } from "./Price";
import { SealNote } from "./SealNote";

/** Beneath the box while it holds a side question: the way out, the price, and what the main thread is doing. */
export function AsideBar({ session, draft }: { session: chat.Session; draft: chat.Draft }) {
  return (
    <div className="flex min-h-7 flex-wrap items-center justify-between gap-x-3 text-xs text-muted pointer-coarse:min-h-10">
      {draft.asideMode ? (
        <Button small tone="quiet" icon={ArrowLeft} onClick={() => setAsideMode(session.id, false)}>
          Back to main chat
        </Button>
      ) : (
        <span className="flex pl-2">
          <AsidePill />
        </span>
      )}
      <p className="min-w-0 text-aside-ink max-sm:order-last max-sm:w-full max-sm:px-2 sm:flex-1">
        <Price session={session} draft={draft} />
      </p>
      <div role="status" className="flex items-center gap-1.5 pr-2">
        <MainStatus status={session.status} />
      </div>
      <SealNote session={session} />
    </div>
  );
}

function MainStatus({ status }: Pick<chat.Session, "status">) {
  if (status === "idle") return <LastTurn />;
  if (status === "needsYou") {
    return (
      <Button small tone="primary" onClick={showPrompt}>
        Main chat needs approval
      </Button>
    );
  }
  return (
    <>
      <Spinner />
      Main chat is working
    </>
  );
}

const ENDINGS = {
  done: { words: "Main chat is done", Icon: Check },
  failed: { words: "Main chat failed", Icon: CircleAlert },
  stopped: { words: "Main chat was stopped", Icon: CircleStop },
  interrupted: { words: "Main chat was interrupted", Icon: CircleStop },
  unknown: { words: "Main chat is idle", Icon: Check },
};

/** A turn that does not finish ends with a row of the app's own, in the state that it came to. */
function LastTurn() {
  const ending = useTranscript(({ messages, span }) => {
    const last = messages.findLast(({ sidechainGroupId }) => !sidechainGroupId);
    if (!last || span?.hasNewer) return "unknown";
    const { role, state } = last;
    return role === "system" && (state === "failed" || state === "stopped" || state === "interrupted") ? state : "done";
  });
  const { words, Icon } = ENDINGS[ending];
  return (
    <>
      <Icon className={ending === "failed" ? "size-3.5 text-danger" : "size-3.5 text-faint"} />
      {words}
    </>
  );
}
