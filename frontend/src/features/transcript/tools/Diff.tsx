import clsx from "clsx";
import { useMemo } from "react";
import type { chat } from "../../../api";
import { diffLines } from "./diffLines";
import { projectPath } from "./paths";
import { Scrollbox } from "./Scrollbox";

export function Diff({ edit }: { edit: chat.Edit }) {
  const lines = useMemo(() => diffLines(edit), [edit]);
  const path = projectPath(edit.path);
  return (
    <>
      <p className="px-3 py-1.5 font-mono text-xs text-muted wrap-anywhere">{path}</p>
      <Scrollbox label={`Changes to ${path}`} items={lines} most={200}>
        {(line, index) => (
          <div
            key={index}
            className={clsx("flex pr-3", {
              "bg-success-soft": line[0] === "+",
              "text-faint select-none": line[0] === "@",
              "bg-danger-soft": line[0] === "-",
            })}
          >
            <span className="w-7 shrink-0 text-center text-muted select-none">{line[0] === "@" ? "⋯" : line[0]}</span>
            <span className="min-w-0">{line.slice(1)}</span>
          </div>
        )}
      </Scrollbox>
    </>
  );
}

/** How many lines a call adds and removes. */
export function DiffSize({ edits }: { edits: chat.Edit[] }) {
  const signs = useMemo(() => edits.flatMap(diffLines).map((line) => line[0]), [edits]);
  const [added, removed] = ["+", "-"].map((sign) => signs.filter((each) => each === sign).length);
  return (
    <span className="flex shrink-0 gap-1.5 font-mono text-xs">
      {Boolean(added) && <span className="text-success">+{added}</span>}
      {Boolean(removed) && <span className="text-danger">−{removed}</span>}
    </span>
  );
}
