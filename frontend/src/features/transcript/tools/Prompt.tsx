import { useState } from "react";
import type { chat } from "../../../api";
import { chord } from "../../../state/boot";
import { useSessions } from "../../../state/sessions";
import { report } from "../../../state/toasts";
import { keepTyping, removeTyping, replyKey, useTyping } from "../../../state/typing";
import { focusComposer } from "../../../state/view";
import { Button } from "../../../ui/Button";
import { Input } from "../../../ui/Field";
import { Keys } from "../../../ui/marks";
import { projectPath } from "./paths";
import { Questions } from "./Questions";
import { ToolBody } from "./ToolBody";

export type Answer = (decision: chat.Decision) => Promise<void>;
/** Sends a decision, with the names of the fields whose typing it carries. */
export type Decide = (decision: Omit<chat.Decision, "promptId">, usedKeys?: string[]) => void;

function titleOf({ kind, name, title, source, subject }: chat.Tool) {
  const titles: Partial<Record<chat.Tool["kind"], string>> = {
    command: "Run this command?",
    edit: "Make this change?",
    read: `Read ${projectPath(subject)}?`,
    plan: "Go ahead with this plan?",
    question: source ? `The MCP server “${source}” asks` : "The agent has a question",
  };
  return titles[kind] ?? (source ? `Use ${title} from ${source}?` : `Use ${name}?`);
}

/** A call that waits for the user. It never takes the focus, so that typing cannot answer it by accident. */
export function Prompt({ tool, prompt, answer }: { tool: chat.Tool; prompt: chat.Prompt; answer: Answer }) {
  const [sent, setSent] = useState(false);
  const sessionId = useSessions((sessions) => sessions.currentId);
  const decide: Decide = (decision, usedKeys = []) => {
    const used = removeTyping(sessionId, usedKeys);
    setSent(true);
    focusComposer();
    answer({ promptId: prompt.id, ...decision }).catch((error) => {
      keepTyping(sessionId, used);
      setSent(false);
      report(error);
    });
  };
  return (
    <div className="py-2">
      <fieldset
        data-prompt
        aria-label={titleOf(tool)}
        disabled={sent}
        className="flex min-w-0 flex-col gap-2.5 rounded-xl border border-accent/50 bg-accent-soft p-3.5"
      >
        <p className="flex items-baseline justify-between gap-3 text-sm font-semibold wrap-anywhere">
          {titleOf(tool)}
          <Keys>{chord("j")}</Keys>
        </p>
        {tool.kind === "question" ? (
          <Questions sessionId={sessionId} promptId={prompt.id} tool={tool} decide={decide} />
        ) : (
          <>
            <ToolBody tool={tool} />
            {prompt.effects?.map((effect) => (
              <p key={effect} className="text-sm font-medium wrap-anywhere">
                {effect}
              </p>
            ))}
            {prompt.reason && <p className="text-xs text-muted wrap-anywhere">{prompt.reason}</p>}
            <Verdicts sessionId={sessionId} plan={tool.kind === "plan"} prompt={prompt} decide={decide} />
          </>
        )}
      </fieldset>
    </div>
  );
}

interface VerdictsProps {
  sessionId: string;
  plan: boolean;
  prompt: chat.Prompt;
  decide: Decide;
}

function Verdicts({ sessionId, plan, prompt: { id, grant }, decide }: VerdictsProps) {
  const key = replyKey(id, "reason");
  const note = useTyping(sessionId)[key] ?? "";
  const deny = () => decide({ verdict: "deny", note: note.trim() }, [key]);
  const hint = plan ? "What should change?" : "Or say what to do instead";
  return (
    <>
      <div className="flex flex-wrap gap-1.5">
        <Button data-approves tone="primary" onClick={() => decide({ verdict: "allow" })}>
          {plan ? "Approve" : "Allow once"}
        </Button>
        {grant && (
          <Button onClick={() => decide({ verdict: "allowSession" })}>
            {plan ? "Approve and accept edits" : "Allow for this session"}
          </Button>
        )}
        <Button onClick={deny}>{plan ? "Keep planning" : "Deny"}</Button>
        <Input
          aria-label={hint}
          placeholder={hint}
          className="min-w-48! flex-1"
          value={note}
          onChange={(event) => keepTyping(sessionId, { [key]: event.target.value })}
          onKeyDown={(event) => event.key === "Enter" && note.trim() && deny()}
        />
      </div>
      {grant && (
        <p className="text-xs text-muted wrap-anywhere">
          {plan ? "Accepting edits is" : "For this session:"} {grant}
        </p>
      )}
    </>
  );
}
