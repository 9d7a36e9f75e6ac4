import { useEffect, useState } from "react";
import { backend, type chat, failureOf } from "../../api";
import { Button } from "../../ui/Button";
import { Spinner } from "../../ui/marks";
import { Disclosure } from "./Disclosure";
import { Diff } from "./tools/Diff";
import { projectPath } from "./tools/paths";

const FILES_A_PAGE = 30;
const MOST_OPEN_AT_FIRST = 3;
const MOST_REMEMBERED = 10;

/** A row that scrolls out of sight is unmounted. With its diffs at hand, it comes back at its full height. */
const remembered = new Map<string, chat.FileDiff[]>();

function useDiffs(questionId: string) {
  const [diffs, setDiffs] = useState(remembered.get(questionId));
  const [problem, setProblem] = useState("");
  useEffect(() => {
    if (remembered.has(questionId)) return;
    const keep = (read: chat.FileDiff[]) => {
      remembered.set(questionId, read);
      for (const oldest of [...remembered.keys()].slice(0, -MOST_REMEMBERED)) remembered.delete(oldest);
      setDiffs(read);
    };
    backend.AsideDiffs(questionId).then(keep, (error) => setProblem(failureOf(error).message));
  }, [questionId]);
  return { diffs, problem };
}

/** The files that an aside changed, each of which opens to its diff. */
export function ChangedFiles({ questionId }: { questionId: string }) {
  const { diffs, problem } = useDiffs(questionId);
  const [shown, setShown] = useState(FILES_A_PAGE);
  if (problem) return <p className="text-xs text-danger wrap-anywhere">{problem}</p>;
  if (!diffs) return <Spinner />;
  return (
    <div>
      {diffs.slice(0, shown).map((diff) => (
        <ChangedFile
          key={diff.path}
          id={`${questionId} ${diff.path}`}
          diff={diff}
          startsOpen={diffs.length <= MOST_OPEN_AT_FIRST}
        />
      ))}
      {diffs.length > shown && (
        <Button small tone="quiet" onClick={() => setShown(shown * 4)}>
          Show more of the other {diffs.length - shown}
        </Button>
      )}
    </div>
  );
}

function ChangedFile({ id, diff, startsOpen }: { id: string; diff: chat.FileDiff; startsOpen: boolean }) {
  const { path, patch, remark, added, removed } = diff;
  const summary = (
    <>
      <span className="min-w-0 font-mono text-xs wrap-anywhere">{projectPath(path)}</span>{" "}
      {remark && <span className="shrink-0 text-xs text-faint">{remark}</span>}{" "}
      {added > 0 && <span className="shrink-0 font-mono text-xs text-success">+{added}</span>}{" "}
      {removed > 0 && <span className="shrink-0 font-mono text-xs text-danger">−{removed}</span>}
    </>
  );
  if (!patch) return <p className="flex min-h-7 items-center gap-2 text-muted">{summary}</p>;
  return (
    <Disclosure id={id} summary={summary} startsOpen={startsOpen}>
      {/* The summary has named the file, so the diff's own heading is hidden. */}
      <div className="overflow-hidden rounded-lg border bg-canvas sm:-ml-5.5 [&>p]:hidden">
        <Diff edit={{ path, patch }} />
      </div>
    </Disclosure>
  );
}
