import { useState } from "react";
import type { chat } from "../../api";
import { useTranscript } from "../../state/transcript";
import { Button } from "../../ui/Button";
import { findWords } from "../../ui/words";
import { Attachments } from "../composer/Attachments";
import { LongText } from "./tools/Scrollbox";

const SHOWN_CHARACTERS = 2000;

/** The start of a long text, or the part of it that a search has found. */
function abridged(text: string, query = "") {
  const [found = 0, foundEnd = 0] = findWords(text, query)[0] ?? [];
  const start = foundEnd > SHOWN_CHARACTERS ? Math.max(0, found - SHOWN_CHARACTERS / 4) : 0;
  const end = start + SHOWN_CHARACTERS;
  return (start > 0 ? "…" : "") + text.slice(start, end) + (end < text.length ? "…" : "");
}

/** What the user sent, exactly as typed. Only quotations are set apart. */
export function TypedText({ message: { id, text, attachments } }: { message: chat.Message }) {
  const [whole, setWhole] = useState(false);
  const query = useTranscript(({ target }) => (target?.messageId === id ? target.query : undefined));
  const long = text.length > SHOWN_CHARACTERS;
  const parts = (long ? abridged(text, query) : text).split(/((?:^> .*\n?)+)/m);
  return (
    <div className="flex min-w-0 flex-col gap-1.5 whitespace-pre-wrap wrap-anywhere">
      {whole ? (
        <LongText label="Whole message" text={text} />
      ) : (
        parts.map((part, index) => {
          if (index % 2 === 0)
            return (
              part.trim() && (
                <p key={index} dir="auto">
                  {part.replace(/^\n+|\n+$/g, "")}
                </p>
              )
            );
          return (
            <blockquote key={index} dir="auto" className="border-s-2 border-line-strong ps-2.5 text-muted">
              {part.replace(/^> /gm, "").trimEnd()}
            </blockquote>
          );
        })
      )}
      {long && (
        <Button small data-discloses className="self-start" onClick={() => setWhole(!whole)}>
          {whole ? "Show less" : "Show all"}
        </Button>
      )}
      <Attachments attachments={attachments} />
    </div>
  );
}
