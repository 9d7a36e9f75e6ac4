import clsx from "clsx";
import { useId } from "react";
import { backend, type chat } from "../../../api";
import { report } from "../../../state/toasts";
import { keepTyping, pickKey, replyKey, useTyping } from "../../../state/typing";
import { Button } from "../../../ui/Button";
import { Input } from "../../../ui/Field";
import type { Decide } from "./Prompt";

interface Reply {
  picked: string[];
  typed: string;
}

const wordsOf = ({ picked, typed }: Reply) => [...picked, typed.trim()].filter(Boolean).join(", ");

interface Props {
  sessionId: string;
  promptId: string;
  tool: chat.Tool;
  decide: Decide;
}

export function Questions({ sessionId, promptId, tool: { questions = [], input, link, source }, decide }: Props) {
  const typing = useTyping(sessionId);
  const replyTo = (index: number): Reply => ({
    picked: JSON.parse(typing[pickKey(promptId, index)] ?? "[]"),
    typed: typing[replyKey(promptId, index)] ?? "",
  });
  const keep = (index: number, { picked, typed }: Reply) =>
    keepTyping(sessionId, { [pickKey(promptId, index)]: JSON.stringify(picked), [replyKey(promptId, index)]: typed });
  const usedKeys = questions.flatMap((_, index) => [pickKey(promptId, index), replyKey(promptId, index)]);
  const answers = Object.fromEntries(questions.map(({ text }, index) => [text, wordsOf(replyTo(index))]));
  const complete = questions.every(({ text, optional }) => optional || answers[text]);
  return (
    <form
      className="flex flex-col gap-3"
      onSubmit={(event) => {
        event.preventDefault();
        decide({ verdict: "allow", answers }, usedKeys);
      }}
    >
      {source && input && <p className="text-sm whitespace-pre-wrap wrap-anywhere">{input}</p>}
      {link && (
        <p className="flex flex-wrap items-center gap-2 font-mono text-xs wrap-anywhere">
          {link}
          <Button small className="font-sans" onClick={() => backend.OpenLink(link).catch(report)}>
            Open link
          </Button>
        </p>
      )}
      {questions.map((question, index) => (
        <Question
          key={question.text}
          question={question}
          reply={replyTo(index)}
          onChange={(reply) => keep(index, reply)}
        />
      ))}
      <div className="flex gap-1.5">
        <Button type="submit" tone="primary" disabled={!complete}>
          {questions.length > 0 ? "Answer" : "Accept"}
        </Button>
        <Button onClick={() => decide({ verdict: "deny" })}>Dismiss</Button>
      </div>
    </form>
  );
}

function Question({
  question,
  reply,
  onChange,
}: {
  question: chat.Question;
  reply: Reply;
  onChange: (reply: Reply) => void;
}) {
  const name = useId();
  const { text, options, multiple, optionsOnly, optional } = question;
  const ownAnswer = options?.length ? "Your own answer" : "Your answer";
  const pick = (value: string, on: boolean) => {
    const others = reply.picked.filter((each) => each !== value);
    onChange(multiple ? { ...reply, picked: on ? [...others, value] : others } : { picked: [value], typed: "" });
  };
  return (
    <fieldset aria-label={text} className="flex min-w-0 flex-col gap-1 text-sm">
      <p className="mb-0.5">
        {text} {optional && <span className="text-xs text-muted">(optional)</span>}
      </p>
      {options?.map(({ value, label, description, preview }) => (
        <label
          key={label}
          className="flex cursor-pointer gap-2.5 rounded-lg border bg-raised px-2.5 py-1.5 has-checked:border-accent"
        >
          <input
            type={multiple ? "checkbox" : "radio"}
            name={name}
            className={clsx(
              "mt-[3px] size-3.5 shrink-0 appearance-none border border-faint checked:border-4 checked:border-accent",
              multiple ? "rounded" : "rounded-full",
            )}
            checked={reply.picked.includes(value || label)}
            onChange={(event) => pick(value || label, event.target.checked)}
          />
          <span className="min-w-0">
            <span className="block font-medium">{label}</span>
            <span className="text-xs text-muted">{description}</span>
            {preview && (
              <span className="mt-1 block font-mono text-xs whitespace-pre-wrap wrap-anywhere">{preview}</span>
            )}
          </span>
        </label>
      ))}
      {!optionsOnly && (
        <Input
          aria-label={ownAnswer}
          placeholder={ownAnswer}
          value={reply.typed}
          onChange={(event) => onChange({ picked: multiple ? reply.picked : [], typed: event.target.value })}
        />
      )}
    </fieldset>
  );
}
