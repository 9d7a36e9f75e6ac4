import { memo, useRef } from "react";
import { CodeBlock } from "./CodeBlock";
import { draw } from "./draw";
import { type Part, type Reply, readReply } from "./reply";

const PartView = memo(({ part }: { part: Part }) => {
  if (part.kind === "code") return <CodeBlock text={part.text} language={part.language} closed={part.closed} />;
  if (part.tokens) return draw(part.tokens);
  return (
    <p dir="auto" className="whitespace-pre-wrap">
      {part.text}
    </p>
  );
});

/** GitHub-flavoured Markdown. HTML in it is shown as text. */
export const Markdown = memo(({ text }: { text: string }) => {
  const reply = useRef<Reply>(undefined);
  reply.current = readReply(text, reply.current);
  return (
    <div className="prose">
      {reply.current.parts.map((part, index) => (
        <PartView key={index} part={part} />
      ))}
    </div>
  );
});
