import { Check, FileDiff, X } from "lucide-react";
import { useState } from "react";
import { backend, type chat, failureOf } from "../../api";
import { focusComposer } from "../../state/view";
import { Button } from "../../ui/Button";
import { count } from "../../ui/format";
import { ChangedFiles } from "./ChangedFiles";
import { Disclosure } from "./Disclosure";
import { projectPath } from "./tools/paths";

interface Props {
  questionId: string;
  changes: chat.Changes;
}

/** What an aside changed in its private copy of the project, and the ways to keep or drop it. */
export function Changes({ questionId, changes }: Props) {
  const files = count(changes.files, "file");
  if (changes.state === "pending") return <PendingChanges questionId={questionId} changes={changes} />;
  if (changes.state === "discarded") {
    return (
      <p className="flex min-h-7 items-center gap-2 text-sm text-muted">
        <X className="size-3.5 text-faint" />
        Discarded the changes to {files}
      </p>
    );
  }
  const summary = (
    <>
      <Check className="size-3.5 text-success" />
      Applied the changes to {files}
    </>
  );
  return (
    <Disclosure id={`${questionId} applied`} summary={summary}>
      <ChangedFiles questionId={questionId} />
      <Omitted changes={changes} />
    </Disclosure>
  );
}

function PendingChanges({ questionId, changes }: Props) {
  const [busy, setBusy] = useState(false);
  const [problem, setProblem] = useState("");
  const settle = (call: (questionId: string) => Promise<void>) => {
    setBusy(true);
    setProblem("");
    call(questionId)
      .then(focusComposer, (error) => setProblem(failureOf(error).message))
      .finally(() => setBusy(false));
  };
  if (changes.files === 0) return <Omitted changes={changes} />;
  return (
    <fieldset aria-label="Changes" className="flex min-w-0 flex-col gap-1.5 rounded-2xl border bg-panel px-3.5 py-3">
      <p className="flex flex-wrap items-center gap-x-2 text-sm">
        <FileDiff className="size-3.5 text-aside-ink" />
        <span className="font-medium">Changed {count(changes.files, "file")} in a private copy</span>
        <span className="text-xs text-muted">Your files are untouched.</span>
      </p>
      <ChangedFiles questionId={questionId} />
      <Omitted changes={changes} />
      {problem && (
        <p role="alert" className="text-xs text-danger wrap-anywhere">
          {problem}
        </p>
      )}
      <div className="flex flex-wrap gap-1.5 pt-1">
        <Button tone="primary" disabled={busy} onClick={() => settle(backend.ApplyAsideChanges)}>
          Apply changes
        </Button>
        <Button disabled={busy} onClick={() => settle(backend.DiscardAsideChanges)}>
          Discard changes
        </Button>
      </div>
    </fieldset>
  );
}

function Omitted({ changes: { omitted = 0, omittedPaths = [] } }: Pick<Props, "changes">) {
  if (omitted === 0) return null;
  return (
    <p className="text-xs text-muted wrap-anywhere">
      {count(omitted, "changed file")} couldn't be kept, being over the limits or unreadable:{" "}
      {omittedPaths.map(projectPath).join(", ")}
      {omitted > omittedPaths.length && ", …"}
    </p>
  );
}

/** Shows on a divider that the asides behind it have changes that await a decision. */
export function ChangesMark({ questions }: { questions: chat.Message[] }) {
  const pending = questions.some(({ aside }) => aside?.changes?.state === "pending" && aside.changes.files > 0);
  if (!pending) return null;
  // The words are in a title, so that the divider's own stay the whole of its name.
  return (
    <span aria-hidden title="Has changes to apply or discard" className="rounded-md bg-aside-wash p-1">
      <FileDiff className="size-3.5" />
    </span>
  );
}
