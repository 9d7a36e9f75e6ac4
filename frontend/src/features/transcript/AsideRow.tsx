import { ChevronDown, FilePen, MessageCircleDashed } from "lucide-react";
import { backend, wholeMessage } from "../../api";
import { setOpened } from "../../state/transcript";
import { count } from "../../ui/format";
import { AsidePill, Spinner } from "../../ui/marks";
import { AsideFooter } from "./AsideFooter";
import { type Aside, foldKey } from "./buildRows";
import { Changes, ChangesMark } from "./Changes";
import { Markdown } from "./markdown/Markdown";
import { TypedText } from "./TypedText";
import { projectPath } from "./tools/paths";
import { ToolCard } from "./tools/ToolCard";

const fold = (asides: Aside[], open: boolean) =>
  setOpened(
    asides.map(({ id, passed }) => foldKey(id, passed)),
    open,
  );

export function FoldedAsides({ asides }: { asides: Aside[] }) {
  const running = asides.some(({ question }) => question.state === "running");
  return (
    <div className="py-1.5">
      <button
        type="button"
        aria-expanded={false}
        // The newest asides open into view; older ones open in place.
        data-discloses={asides[0]?.passed || undefined}
        className="flex min-h-7 w-full items-center gap-2 rounded-md text-xs text-aside-ink before:flex-1 before:border-t before:border-dashed before:border-aside/50 after:flex-1 after:border-t after:border-dashed after:border-aside/50 hover:before:border-aside hover:after:border-aside pointer-coarse:min-h-10"
        onClick={() => fold(asides, true)}
      >
        {running ? <Spinner /> : <MessageCircleDashed className="size-3.5" />}
        <span>{`${count(asides.length, "aside")} — click to expand`}</span>
        <ChangesMark questions={asides.map(({ question }) => question)} />
        {running && <span className="text-faint"> (still answering)</span>}
      </button>
    </div>
  );
}

export function AsideRow({ aside, rail }: { aside: Aside; rail?: Aside[] }) {
  const { id, question, steps, replies } = aside;
  const report = question.aside;
  return (
    <div className={rail && "pt-3"}>
      <article
        data-aside
        aria-label="Aside"
        className="flex flex-col gap-2 border-l-2 border-dashed border-aside pb-2 pl-3 sm:pl-4"
      >
        {rail && (
          <button
            type="button"
            aria-expanded
            className="flex min-h-6 items-center gap-1.5 rounded-md text-left text-xs text-aside-ink pointer-coarse:min-h-9"
            onClick={() => fold(rail, false)}
          >
            <ChevronDown className="size-3.5" />
            {`${count(rail.length, "aside")} — click to collapse`}
            <span className="ml-auto text-faint max-sm:hidden"> The main chat doesn't see this</span>
          </button>
        )}
        <div className="flex max-w-[88%] items-baseline gap-2 self-end rounded-2xl border border-aside/30 bg-aside-wash px-3.5 py-2">
          <AsidePill />
          <TypedText message={question} />
        </div>
        {steps.length > 0 && (
          <div>
            {steps.map(
              (step) =>
                step.tool && (
                  <ToolCard
                    key={step.id}
                    id={step.id}
                    tool={step.tool}
                    state={step.state}
                    readWhole={async () => (await wholeMessage(step.id)).tool}
                    answer={(decision) => backend.AnswerAsidePrompt(id, decision)}
                  />
                ),
            )}
          </div>
        )}
        {replies.map((reply) =>
          reply.role === "agent" ? (
            <div key={reply.id} className="flex flex-col gap-1.5 rounded-2xl border bg-panel px-3.5 py-3">
              <p className="flex items-center gap-2 text-xs text-faint">
                <AsidePill />
                {report?.otherModel && `Answered by ${report.model}`}
              </p>
              <Markdown text={reply.text} />
            </div>
          ) : (
            <p
              key={reply.id}
              className="self-start rounded-xl bg-hover px-3 py-1.5 text-xs whitespace-pre-wrap text-muted wrap-anywhere"
            >
              {reply.text}
            </p>
          ),
        )}
        {report?.changes && <Changes questionId={question.id} changes={report.changes} />}
        {report?.edited && (
          <p className="flex gap-2 text-xs text-muted wrap-anywhere">
            <FilePen className="mt-0.5 size-3.5" />
            This aside edited {report.edited.map(projectPath).join(", ")}
          </p>
        )}
        {report?.missedCache && (
          <p className="text-xs text-muted">
            The estimate counted on the cache, but the provider did not use it, so this aside cost more than was shown.
          </p>
        )}
        <AsideFooter aside={aside} />
      </article>
    </div>
  );
}
