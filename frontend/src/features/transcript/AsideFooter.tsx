import { GitBranchPlus, RotateCcw, TextQuote, Trash2 } from "lucide-react";
import { useState } from "react";
import { backend, type chat } from "../../api";
import { quote } from "../../state/drafts";
import { retryAside } from "../../state/send";
import { showNewSession, useSessions } from "../../state/sessions";
import { report } from "../../state/toasts";
import { focusComposer, openDialog } from "../../state/view";
import { Button, IconButton } from "../../ui/Button";
import { CopyButton } from "../../ui/CopyButton";
import { Elapsed } from "../../ui/Elapsed";
import { duration, tokens } from "../../ui/format";
import { Spinner } from "../../ui/marks";
import { type Aside, awaitsApproval } from "./buildRows";
import { Ending } from "./Ending";

function billOf({ usage, costText, estimated, millis }: chat.AsideReport, subscription: boolean) {
  const read = usage.input + usage.cacheRead + usage.cacheWrite + usage.cacheWriteHour;
  if (read + usage.output === 0) return "";
  const cost = [costText, subscription && "API-equivalent", estimated && "(estimate)"].filter(Boolean).join(" ");
  return [
    costText ? cost : "No published price",
    `${tokens(read)} in, ${tokens(usage.output)} out`,
    `${Math.floor((100 * usage.cacheRead) / Math.max(read, 1))}% cached`,
    duration(millis),
  ].join(" · ");
}

/** While an aside runs, the way to stop it; afterwards, its bill and what can be done with it. */
export function AsideFooter({ aside }: { aside: Aside }) {
  const { id, question, replies } = aside;
  const { sessionId, state, aside: outcome } = question;
  const subscription = useSessions(({ byId }) => byId[sessionId]?.context.setup.subscription ?? false);
  const [continuing, setContinuing] = useState(false);
  const answer = replies.find(({ role }) => role === "agent")?.text;

  if (state === "running") {
    return (
      <div className="flex items-center gap-2 text-xs text-faint">
        <Spinner />
        <span role="status" className="flex flex-1 gap-2">
          {awaitsApproval(aside) ? "Waiting for you" : outcome?.activity || "Answering…"}
          {outcome?.activity && <Elapsed since={outcome.activitySince ?? 0} />}
        </span>
        <Button small onClick={() => backend.StopAside(id).then(focusComposer, report)}>
          Stop aside
        </Button>
      </div>
    );
  }

  const higherCap = outcome?.higherCap;
  const branch = () => {
    setContinuing(true);
    backend
      .ContinueAside(sessionId, id)
      .then(showNewSession, report)
      .finally(() => setContinuing(false));
  };
  const remove = () =>
    openDialog({
      name: "confirm",
      title: "Delete this aside?",
      body: "The question and its answer will be removed for good.",
      action: "Delete",
      run: () => backend.DeleteAside(sessionId, id).then(focusComposer, report),
    });
  return (
    <div className="-mt-1 flex flex-wrap items-center gap-x-2 text-xs text-faint">
      <Ending state={state} />
      <span title={outcome?.model} className="tabular-nums">
        {outcome && billOf(outcome, subscription)}
      </span>
      {higherCap && (
        <Button small onClick={() => retryAside(question, higherCap.estimateUsd)}>
          {higherCap.label}
        </Button>
      )}
      <div className="ml-auto flex">
        {answer && (
          <>
            <CopyButton text={answer} />
            <IconButton
              small
              label="Quote in main chat"
              icon={TextQuote}
              onClick={() => quote(sessionId, answer, false)}
            />
            <IconButton
              small
              label="Continue as new session"
              icon={GitBranchPlus}
              disabled={continuing}
              onClick={branch}
            />
          </>
        )}
        <IconButton small label="Retry" icon={RotateCcw} onClick={() => retryAside(question)} />
        <IconButton small label="Delete" icon={Trash2} onClick={remove} />
      </div>
    </div>
  );
}
