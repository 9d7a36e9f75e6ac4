import clsx from "clsx";
import { Circle, CircleCheck, CircleDot } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { chat } from "../../../api";
import { useReading } from "../../../state/reading";
import { Button } from "../../../ui/Button";
import { CopyButton } from "../../../ui/CopyButton";
import { Problem } from "../../../ui/Field";
import { Markdown } from "../markdown/Markdown";
import { Diff } from "./Diff";
import { LongText } from "./Scrollbox";

interface Props {
  tool: chat.Tool;
  failed?: boolean;
  readWhole?: () => Promise<chat.Tool | undefined>;
  children?: ReactNode;
}

const FRAME = "divide-y overflow-hidden rounded-lg border bg-panel empty:hidden";

/** What a call was given and what came of it, in the form that suits its kind. */
export function ToolBody({ tool: preview, failed, readWhole, children }: Props) {
  const [wanted, setWanted] = useState(false);
  const whole = useReading(() => (wanted ? readWhole?.() : undefined), [wanted, preview]);
  const { kind, subject, input, output, edits, todos, questions, clipped } = whole.value ?? preview;
  const written = kind === "plan" || kind === "agent";
  const asked = !written && !edits && !todos && !questions && (input || (kind !== "read" && subject));
  // That an edit, a list, a plan or an answer went through says all; its output matters only when it did not.
  const result = (failed || !(edits || todos || kind === "plan" || questions?.some(({ answer }) => answer))) && output;
  return (
    <>
      {written && input && (
        <div className={clsx("text-sm", kind === "agent" && "text-muted")}>
          <Markdown text={input} />
        </div>
      )}
      {children}
      {todos && <Todos todos={todos} />}
      {questions && input && <p className="text-sm whitespace-pre-wrap wrap-anywhere">{input}</p>}
      {questions?.map(({ text, answer }) => (
        <p key={text} className="text-sm wrap-anywhere">
          {text} {answer && <span className="font-medium">{answer}</span>}
        </p>
      ))}
      <div className={FRAME}>
        {asked && <Text label={kind === "command" ? "Command" : "Input"} text={asked} />}
        {edits?.map((edit, index) => (
          <Diff key={index} edit={edit} />
        ))}
        {result && <Text label="Output" text={result} output />}
      </div>
      {clipped && (
        <Button small className="self-start" disabled={wanted && !whole.failure} onClick={() => setWanted(!wanted)}>
          Show all
        </Button>
      )}
      <Problem>{whole.failure?.message}</Problem>
    </>
  );
}

function Text({ label, text, output }: { label: string; text: string; output?: boolean }) {
  return (
    <div className={clsx("group relative", output && "text-muted")}>
      <LongText label={label} text={text} plain={output} />
      <CopyButton
        text={text}
        label={`Copy ${label.toLowerCase()}`}
        className="on-approach absolute top-0.5 right-2 bg-panel pointer-coarse:hidden"
      />
    </div>
  );
}

const TODO_MARKS = {
  pending: <Circle role="img" aria-label="To do" className="mt-[3px] size-3.5 text-faint" />,
  in_progress: <CircleDot role="img" aria-label="In progress" className="mt-[3px] size-3.5 text-accent" />,
  completed: <CircleCheck role="img" aria-label="Done" className="mt-[3px] size-3.5 text-success" />,
};

function Todos({ todos }: { todos: chat.Todo[] }) {
  return (
    <ul className="space-y-0.5 text-sm">
      {todos.map(({ text, status }) => (
        <li key={text} className={clsx("flex gap-2", status === "completed" && "text-faint")}>
          {TODO_MARKS[status]}
          {text}
        </li>
      ))}
    </ul>
  );
}
