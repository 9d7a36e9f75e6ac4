import { type RefObject, useEffect, useMemo, useState } from "react";

const AT_END_PIXELS = 4;
/** Someone scrolling down never quite reaches an end that keeps moving. */
const NEAR_END_PIXELS = 60;

/** Keeps a scroller at its end as its content grows, until the user scrolls up or opens something to read. */
export function useFollow(scroller: RefObject<HTMLElement | null>, initially: boolean) {
  const [away, setAway] = useState(!initially);
  const follow = useMemo(() => {
    let on = initially;
    // A view that opens at a message seems to be at the end until its rows are measured, and must stay there all the same.
    let anchored = !initially;
    let last = { top: 0, height: 0 };
    const turn = (next: boolean) => {
      on = next && !anchored;
      setAway(!next);
    };
    const atEnd = (box: HTMLElement, slack = AT_END_PIXELS) =>
      box.scrollHeight - box.scrollTop - box.clientHeight <= slack;
    const note = (box: HTMLElement) => {
      last = { top: box.scrollTop, height: box.scrollHeight };
    };
    const resized = () => {
      const box = scroller.current;
      if (!box) return;
      if (on) box.scrollTop = box.scrollHeight;
      else turn(atEnd(box));
      note(box);
    };
    return {
      isOn: () => on,
      resized,
      release() {
        anchored = false;
      },
      start() {
        anchored = false;
        turn(true);
        resized();
      },
      stop() {
        const box = scroller.current;
        if (box && box.scrollTop > 0) turn(false);
      },
      /** Leaves the view where it is through the next change of size, which the user has asked for. */
      pause() {
        on = false;
      },
      scrolled() {
        const box = scroller.current;
        if (!box) return;
        const up = box.scrollTop < last.top;
        // Content that shrinks moves the view up too, and that is not the user's doing.
        if (up && !atEnd(box) && box.scrollHeight >= last.height) turn(false);
        else if (box.scrollTop > last.top && atEnd(box, NEAR_END_PIXELS)) turn(true);
        note(box);
      },
    };
  }, [scroller, initially]);

  useEffect(() => {
    const box = scroller.current;
    if (!box) return;
    const observer = new ResizeObserver(follow.resized);
    for (const element of [box, ...box.children]) observer.observe(element);
    const listening = new AbortController();
    for (const gesture of ["wheel", "pointerdown", "keydown"]) {
      box.addEventListener(gesture, follow.release, { passive: true, signal: listening.signal });
    }
    return () => {
      observer.disconnect();
      listening.abort();
    };
  }, [scroller, follow]);

  return { follow, away };
}
