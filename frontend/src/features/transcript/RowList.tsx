import clsx from "clsx";
import { ArrowDown } from "lucide-react";
import { useCallback, useEffect, useLayoutEffect, useMemo, useRef, useState } from "react";
import { Virtualizer, type VirtualizerHandle } from "virtua";
import { useSettings } from "../../state/settings";
import { within } from "../../state/span";
import { extend, goToEnd, type Place, trim, useTranscript } from "../../state/transcript";
import { focusComposer } from "../../state/view";
import { IconButton } from "../../ui/Button";
import { AsideRow, FoldedAsides } from "./AsideRow";
import { AskSelection } from "./AskSelection";
import { awaitsApproval, buildRows, foldKey, holds, isAsking, type Row } from "./buildRows";
import { MessageRow } from "./MessageRow";
import { markWords } from "./markWords";
import { Progress } from "./Progress";
import { useFollow } from "./useFollow";

/** How near an end of the list the view comes before the next page is read. */
const READ_AHEAD_PIXELS = 800;

/** How far below the top of the view a message or a word that was sought is put. */
const SOUGHT_MARGIN_PIXELS = 48;

const isAt = (row: Row, place?: Place) =>
  row.kind === "message" ? holds(row.branch, ({ id }) => id === place?.messageId) : row.key === place?.sidechainGroupId;

const needsAnswer = (row: Row) =>
  (row.kind === "message" && holds(row.branch, isAsking)) || (row.kind === "aside" && awaitsApproval(row.aside));

export function RowList() {
  const { sessionId, messages, span, target, shifted, opened, follows } = useTranscript();
  const hideByDefault = useSettings((settings) => settings.hideAsidesByDefault);
  const rows = useMemo(() => {
    if (!span) return [];
    const group = target?.sidechainGroupId ?? "";
    const sought = { [foldKey(group, true)]: true, [foldKey(group, false)]: true };
    return buildRows(within(messages, span), {
      hideByDefault,
      opened: { ...sought, ...opened },
      hasNewer: span.hasNewer,
    });
  }, [messages, span, hideByDefault, opened, target]);

  const scroller = useRef<HTMLDivElement>(null);
  const list = useRef<VirtualizerHandle>(null);
  const [start] = useState(() => ({
    index: rows.findIndex((row) => isAt(row, target)),
    follows,
    last: rows.length - 1,
  }));
  const { follow, away } = useFollow(scroller, start.index < 0);
  const placed = useRef(false);

  useLayoutEffect(() => {
    if (start.index < 0) list.current?.scrollToIndex(start.last, { align: "end" });
    else list.current?.scrollToIndex(start.index, { offset: -SOUGHT_MARGIN_PIXELS });
  }, [start]);
  useLayoutEffect(() => {
    if (follows !== start.follows) follow.start();
  }, [follows, follow, start]);

  const soughtIndex = useRef(start.index);
  soughtIndex.current = rows.findIndex((row) => isAt(row, target));
  const wentToWords = useRef(false);
  const query = target?.query;
  const markSought = useCallback(
    (element: HTMLDivElement | null) => {
      if (!element || !query) return;
      const { depth, unmark } = markWords(element, query);
      const height = scroller.current?.clientHeight ?? 0;
      if (!wentToWords.current && depth > height / 2) {
        // The list may be in the middle of drawing this row.
        queueMicrotask(() => list.current?.scrollToIndex(soughtIndex.current, { offset: depth - height / 3 }));
      }
      wentToWords.current = true;
      return unmark;
    },
    [query],
  );

  const readOn = () => {
    const view = list.current;
    if (!view?.viewportSize) return;
    const fits = view.scrollSize <= view.viewportSize;
    if (view.scrollOffset < READ_AHEAD_PIXELS && (placed.current || fits)) extend("older");
    if (view.scrollSize - view.scrollOffset - view.viewportSize < READ_AHEAD_PIXELS) extend("newer");
  };
  useEffect(() => {
    // The end of a page that has more after it is not the end to follow.
    if (span?.hasNewer) follow.pause();
    else if (follow.isOn()) trim();
    readOn();
  });

  return (
    <>
      <div
        ref={scroller}
        role="log"
        aria-label="Conversation"
        aria-live="off"
        tabIndex={0}
        className="min-h-0 flex-1 overflow-x-hidden overflow-y-scroll -outline-offset-2 contain-strict [overflow-anchor:none]"
        // After a click in the text, typing still goes to the composer.
        onKeyDown={({ key, ctrlKey, metaKey, target }) => {
          if (target === scroller.current && /^\S$/u.test(key) && !ctrlKey && !metaKey) focusComposer();
        }}
        onWheel={({ deltaY }) => deltaY < 0 && follow.stop()}
        onClick={({ target }) => (target as Element).closest("[data-discloses]") && follow.pause()}
      >
        <Virtualizer
          ref={list}
          data={rows}
          shift={shifted}
          itemSize={80}
          bufferSize={400}
          // A half-written answer to a prompt must survive a look further up.
          keepMounted={rows.flatMap((row, index) => (needsAnswer(row) ? [index] : []))}
          onResize={readOn}
          onScroll={() => {
            placed.current = true;
            follow.scrolled();
            readOn();
          }}
        >
          {(row, index) => (
            // It reaches under the scrollbar, so that the column lines up with the composer.
            <div
              key={row.key}
              className={clsx("-mr-2.5", index === 0 && !span?.hasOlder && "pt-4", index === rows.length - 1 && "pb-5")}
            >
              <div
                ref={isAt(row, target) ? markSought : undefined}
                className={clsx("column rounded-lg", isAt(row, target) && "motion-safe:animate-found")}
              >
                {contentOf(row)}
              </div>
            </div>
          )}
        </Virtualizer>
      </div>
      {(away || span?.hasNewer) && (
        <IconButton
          tone="plain"
          label="Go to latest"
          icon={ArrowDown}
          className="absolute bottom-3 left-1/2 -ml-4 rounded-full! shadow-float"
          onClick={() => {
            goToEnd(sessionId);
            focusComposer();
          }}
        />
      )}
      <AskSelection sessionId={sessionId} within={scroller} />
    </>
  );
}

function contentOf(row: Row) {
  switch (row.kind) {
    case "message":
      return <MessageRow {...row.branch} />;
    case "aside":
      return <AsideRow aside={row.aside} rail={row.rail} />;
    case "folded":
      return <FoldedAsides asides={row.asides} />;
    case "progress":
      return <Progress />;
  }
}
