import clsx from "clsx";
import { memo, useEffect, useMemo, useRef, useState } from "react";
import { useReading } from "../../../state/reading";
import { CopyButton } from "../../../ui/CopyButton";
import { highlight } from "./highlight";
import { STRETCH_LINES, type Token } from "./tokens";

interface Props {
  text: string;
  language: string;
  closed: boolean;
}

export const CodeBlock = memo(({ text, language, closed }: Props) => {
  const stretches = useMemo(() => {
    const lines = text.split("\n");
    return Array.from({ length: Math.ceil(lines.length / STRETCH_LINES) }, (_, index) => ({
      start: index * STRETCH_LINES,
      text: `${lines.slice(index * STRETCH_LINES, (index + 1) * STRETCH_LINES).join("\n")}\n`,
    }));
  }, [text]);
  const { value } = useReading(
    () => (closed && language ? highlight(text, language).then((colours) => ({ text, colours })) : undefined),
    [text, language, closed],
  );
  const colours = value?.text === text ? value.colours : [];
  return (
    <div dir="ltr" className="overflow-hidden rounded-lg border bg-panel">
      <div className="flex items-center justify-between pt-0.5 pr-1 pl-3 text-xs text-faint select-none">
        <span className="truncate">{language || "text"}</span>
        <CopyButton text={text} label="Copy code" />
      </div>
      <pre tabIndex={0} className="overflow-x-auto px-3 pb-2.5 font-mono text-sm -outline-offset-2">
        {stretches.map(({ start, text }, index) => (
          <Stretch key={start} text={text} colours={colours[index]} lazy={stretches.length > 3} />
        ))}
      </pre>
    </div>
  );
});

/** Some lines of a listing. They take on their colours, and in a long listing their layout, once they come into sight. */
const Stretch = memo(({ text, colours, lazy }: { text: string; colours?: string; lazy: boolean }) => {
  const element = useRef<HTMLElement>(null);
  const [seen, setSeen] = useState(false);
  useEffect(() => {
    if (!colours || !element.current) return;
    const observer = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && setSeen(true),
    );
    observer.observe(element.current);
    return () => observer.disconnect();
  }, [colours]);
  const tokens: Token[] | undefined = seen && colours ? JSON.parse(colours) : undefined;
  return (
    <code
      ref={element}
      className={clsx("block w-max min-w-full", lazy && "[content-visibility:auto]")}
      style={{ height: `${text.split("\n").length - 1}lh` }}
    >
      {tokens?.map(([content, color], index) =>
        color ? (
          <span key={index} style={{ color }}>
            {content}
          </span>
        ) : (
          content
        ),
      ) ?? text}
    </code>
  );
});
