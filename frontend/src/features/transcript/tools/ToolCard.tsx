import clsx from "clsx";
import {
  Bot,
  ClipboardList,
  FileText,
  ListChecks,
  type LucideIcon,
  MessageCircleQuestion,
  Pencil,
  Search,
  SquareTerminal,
  Wrench,
} from "lucide-react";
import type { ReactNode } from "react";
import type { chat } from "../../../api";
import { count } from "../../../ui/format";
import { Spinner } from "../../../ui/marks";
import { Disclosure } from "../Disclosure";
import { Ending } from "../Ending";
import { DiffSize } from "./Diff";
import { type Answer, Prompt } from "./Prompt";
import { projectPath } from "./paths";
import { ToolBody } from "./ToolBody";

/** Where a kind has no title, the tool's own name is shown. */
const KINDS: Record<chat.Tool["kind"], { icon: LucideIcon; title?: string; prose?: boolean }> = {
  command: { icon: SquareTerminal, title: "Run" },
  edit: { icon: Pencil },
  read: { icon: FileText },
  search: { icon: Search },
  todo: { icon: ListChecks, title: "To-do list", prose: true },
  agent: { icon: Bot, title: "Subagent", prose: true },
  plan: { icon: ClipboardList, title: "Plan", prose: true },
  question: { icon: MessageCircleQuestion, title: "Question", prose: true },
  other: { icon: Wrench },
};

interface Props {
  id: string;
  tool: chat.Tool;
  state: chat.Message["state"];
  readWhole: () => Promise<chat.Tool | undefined>;
  answer: Answer;
  /** A subagent's rows, and their number. */
  children?: ReactNode;
  steps?: number;
  pinned?: boolean;
  startsOpen?: boolean;
}

export function ToolCard({ id, tool, state, readWhole, answer, children, steps, pinned, startsOpen }: Props) {
  if (tool.prompt) return <Prompt key={tool.prompt.id} tool={tool} prompt={tool.prompt} answer={answer} />;
  const { icon: Icon, title = tool.title ?? tool.name, prose } = KINDS[tool.kind];
  const summary = (
    <>
      {state === "running" ? <Spinner /> : <Icon className="size-3.5 text-faint" />}
      <span className="max-w-[50%] shrink-0 truncate">{title}</span>{" "}
      {tool.source && <span className="truncate text-faint">{tool.source}</span>}{" "}
      <span className={clsx("truncate text-faint", !prose && "font-mono text-xs")}>
        {tool.kind === "command" ? tool.subject : projectPath(tool.subject)}
      </span>
      {tool.edits && !tool.clipped && state === "done" && <DiffSize edits={tool.edits} />}
      {steps ? <span className="shrink-0 text-xs text-faint">{count(steps, "step")}</span> : null}
      {state === "failed" && <span className="shrink-0 text-xs text-danger">Failed</span>}
      <Ending state={state} />
    </>
  );
  return (
    <>
      <Disclosure id={id} summary={summary} pinned={pinned} startsOpen={startsOpen}>
        <ToolBody tool={tool} failed={state === "failed"} readWhole={readWhole}>
          {children}
        </ToolBody>
      </Disclosure>
      {tool.questions?.map(({ text, answer }) => answer && <UserWords key={text} text={answer} />)}
      {tool.denialReason && <UserWords text={tool.denialReason} />}
    </>
  );
}

/** What the user told the agent about a call. It stays in view while the call is folded. */
function UserWords({ text }: { text: string }) {
  return (
    <p dir="auto" className="mb-1.5 ml-5.5 border-l-2 pl-2.5 text-sm whitespace-pre-wrap wrap-anywhere">
      {text}
    </p>
  );
}
