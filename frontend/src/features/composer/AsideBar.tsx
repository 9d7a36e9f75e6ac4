import { ArrowLeft, Check } from "lucide-react";
import type { chat } from "../../api";
import { setAsideMode } from "../../state/drafts";
import { showPrompt } from "../../state/transcript";
import { Button } from "../../ui/Button";
import { AsidePill, Spinner } from "../../ui/marks";
import { Price } from "./Price";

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
        {session.status === "needsYou" ? (
          <Button small tone="primary" onClick={showPrompt}>
            Main chat needs approval
          </Button>
        ) : (
          <>
            {session.status === "working" ? <Spinner /> : <Check className="size-3.5 text-faint" />}
            Main chat is {session.status === "working" ? "working" : "done"}
          </>
        )}
      </div>
    </div>
  );
}
