import { MessageCircleDashed } from "lucide-react";
import { type RefObject, useEffect, useState } from "react";
import { quote } from "../../state/drafts";
import { Button } from "../../ui/Button";

const BUTTON = { width: 124, height: 40 };

/** Where the button goes, if the selection is in the main thread. Asides branch from that alone. */
function spotFor(area: HTMLElement) {
  const selection = getSelection();
  if (!selection?.toString().trim()) return;
  const ends = [selection.anchorNode, selection.focusNode].map((node) =>
    node instanceof Element ? node : node?.parentElement,
  );
  if (!area.contains(ends[0] ?? null) || ends.some((end) => end?.closest("[data-aside]"))) return;
  const [text, bounds] = [selection.getRangeAt(0).getBoundingClientRect(), area.getBoundingClientRect()];
  if (text.bottom < bounds.top || text.top > bounds.bottom) return;
  const clamp = (value: number, most: number) => Math.max(4, Math.min(value, most));
  return {
    left: clamp(text.left + (text.width - BUTTON.width) / 2 - bounds.left, bounds.width - BUTTON.width - 4),
    top: clamp(text.bottom + 6 - bounds.top, bounds.height - BUTTON.height),
  };
}

export function AskSelection({ sessionId, within }: { sessionId: string; within: RefObject<HTMLElement | null> }) {
  const [spot, setSpot] = useState<{ left: number; top: number }>();
  useEffect(() => {
    const area = within.current;
    if (!area) return;
    // It stays out of the way while a selection is being dragged out.
    let dragging = false;
    const update = () => setSpot(dragging ? undefined : spotFor(area));
    const drag = (now: boolean) => () => {
      dragging = now;
      update();
    };
    const listening = new AbortController();
    const { signal } = listening;
    area.addEventListener("mousedown", drag(true), { signal });
    document.addEventListener("mouseup", drag(false), { signal });
    document.addEventListener("selectionchange", update, { signal });
    area.addEventListener("scroll", update, { signal });
    return () => listening.abort();
  }, [within]);
  if (!spot) return null;
  return (
    <Button
      small
      tone="aside"
      icon={MessageCircleDashed}
      style={spot}
      className="absolute shadow-float"
      // A press would otherwise clear the selection before the click.
      onMouseDown={(event) => event.preventDefault()}
      onClick={() => {
        const passage = getSelection()?.toString() ?? "";
        getSelection()?.removeAllRanges();
        quote(sessionId, passage, true);
      }}
    >
      Ask as aside
    </Button>
  );
}
