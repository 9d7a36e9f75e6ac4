import { Brain, CircleAlert, Info, Radio } from "lucide-react";
import { memo } from "react";
import { backend, type chat, wholeMessage } from "../../api";
import { bringBack } from "../../state/drafts";
import { useTranscript } from "../../state/transcript";
import { Button } from "../../ui/Button";
import { CopyButton } from "../../ui/CopyButton";
import { type Branch, holds, isAsking } from "./buildRows";
import { Disclosure } from "./Disclosure";
import { Ending } from "./Ending";
import { Markdown } from "./markdown/Markdown";
import { TypedText } from "./TypedText";
import { ToolCard } from "./tools/ToolCard";

const PREVIEW_CHARACTERS = 600;

/** A command such as /context answers with a Markdown page. Every other notice is plain text. */
const isReport = (text: string) => /^#{1,3} .*\n/.test(text);

const same = (a: Branch, b: Branch): boolean =>
  a.message === b.message &&
  a.nested.length === b.nested.length &&
  a.nested.every((branch, index) => same(branch, b.nested[index] as Branch));

export const MessageRow = memo(({ message, nested }: Branch) => {
  const { id, role, kind, text, state, tool } = message;
  if (tool) return <Call message={message} nested={nested} tool={tool} />;
  if (role === "operator") return <Said message={message} />;
  if (role === "system") return <Notice message={message} />;
  if (kind === "thinking") {
    const summary = (
      <>
        <Brain className="size-3.5 text-faint" />
        {state === "running" ? "Thinking…" : "Thought"}
      </>
    );
    // Current models write their notes on progress as thinking, so the start of it is always in view.
    const preview = (
      <p dir="auto" className="mb-1.5 line-clamp-4 text-sm text-muted wrap-anywhere sm:pl-5.5">
        {text.slice(0, PREVIEW_CHARACTERS)}
      </p>
    );
    return (
      <Disclosure id={id} summary={summary} preview={preview}>
        <div className="text-sm text-muted">
          <Markdown text={text} />
        </div>
      </Disclosure>
    );
  }
  return (
    <div className="group relative py-2">
      <Markdown text={text} />
      <Ending state={state} />
      {state !== "running" && (
        <CopyButton
          text={text}
          label="Copy message"
          className="absolute top-1.5 -right-7 opacity-0 group-hover:opacity-100 focus:opacity-100 max-lg:right-0 max-lg:bg-canvas pointer-coarse:hidden"
        />
      )}
    </div>
  );
}, same);

function Call({ message, nested, tool }: Branch & { tool: chat.Tool }) {
  const sought = useTranscript((state) => state.target?.messageId);
  const newestList = useTranscript(
    (state) =>
      Boolean(tool.todos) && state.messages.findLast((each) => each.tool?.todos && !each.sidechainGroupId) === message,
  );
  const some = (test: (message: chat.Message) => boolean) => nested.some((branch) => holds(branch, test));
  return (
    <ToolCard
      id={message.id}
      tool={tool}
      state={message.state}
      steps={nested.length}
      pinned={some(isAsking)}
      startsOpen={newestList || some(({ id }) => id === sought)}
      readWhole={async () => (await wholeMessage(message.id)).tool}
      answer={(decision) => backend.AnswerPrompt(message.sessionId, decision)}
    >
      {nested.length > 0 && (
        <div className="border-l pl-3">
          {nested.map((branch) => (
            <MessageRow key={branch.message.id} {...branch} />
          ))}
        </div>
      )}
    </ToolCard>
  );
}

function Said({ message }: { message: chat.Message }) {
  return (
    <div className="group flex items-end justify-end gap-1 pt-4 pb-2">
      <CopyButton
        text={message.text}
        label="Copy message"
        className="opacity-0 group-hover:opacity-100 focus:opacity-100"
      />
      <div className="max-w-[85%] min-w-0 rounded-2xl bg-hover px-3.5 py-2">
        {message.fromPeer && (
          <p className="flex items-center gap-1.5 text-xs font-medium text-accent">
            <Radio className="size-3.5" /> From a peer
          </p>
        )}
        <TypedText message={message} />
        {message.state === "undelivered" && (
          <p className="mt-1 flex flex-wrap items-center gap-x-2 gap-y-1 text-xs text-muted">
            <span>
              <b className="font-medium text-danger">Not sent.</b> The agent doesn't have this message.
            </span>
            {!message.fromPeer && (
              <Button small onClick={() => bringBack(message.sessionId, message)}>
                Bring back
              </Button>
            )}
          </p>
        )}
      </div>
    </div>
  );
}

function Notice({ message: { kind, text } }: { message: chat.Message }) {
  if (kind === "cleared") {
    return (
      <p className="flex items-center gap-3 py-3 text-center text-xs text-faint before:flex-1 before:border-t after:flex-1 after:border-t">
        {text || "Context cleared"}
      </p>
    );
  }
  if (kind === "notice" && isReport(text)) {
    return (
      <div className="my-1.5 rounded-xl border px-3.5 py-2 text-sm">
        <Markdown text={text} />
      </div>
    );
  }
  const failed = kind === "failure";
  return (
    <div className="py-1.5">
      <div
        className={failed ? "flex gap-2 rounded-lg bg-danger-soft px-3 py-2 text-sm" : "flex gap-2 text-sm text-faint"}
      >
        {failed ? <CircleAlert className="mt-0.5 text-danger" /> : <Info className="mt-[3px] size-3.5" />}
        <p className="min-w-0 whitespace-pre-wrap wrap-anywhere">{text}</p>
      </div>
    </div>
  );
}
