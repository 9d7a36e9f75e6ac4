import clsx from "clsx";
import { useEffect, useState } from "react";
import { backend, type chat } from "../../api";
import { useReading } from "../../state/reading";
import { useSettings } from "../../state/settings";
import { idsOf, withoutBtw } from "../../state/unsent";
import { describeEstimate, MINUTE } from "./estimate";

/** The question is priced again each time it grows or shrinks by this much, not on every key. */
const STEP_CHARACTERS = 100;

/** A file's name changes the price however short it is. */
const mentionsIn = (text: string) => text.match(/@("[^"\n]*"?|\S+)/g)?.join();

/** What asking the draft as an aside would cost, kept current; or why it cannot be asked. */
export function Price({ session, draft }: { session: chat.Session; draft: chat.Draft }) {
  const cap = useSettings((settings) => settings.asideCostCapUsd);
  const [tick, setTick] = useState(0);
  const { value: estimate, failure } = useReading(
    () =>
      backend.EstimateAside({
        sessionId: session.id,
        text: withoutBtw(draft.text),
        attachmentIds: idsOf(draft.attachments),
      }),
    [session, cap, Math.ceil(draft.text.length / STEP_CHARACTERS), mentionsIn(draft.text), draft.attachments, tick],
  );
  useEffect(() => {
    if (!estimate?.warmUntil) return;
    const untilNextMinute = Math.max(0, estimate.warmUntil - Date.now()) % MINUTE;
    const timer = setTimeout(() => setTick(Date.now()), untilNextMinute + 250);
    return () => clearTimeout(timer);
  }, [estimate]);
  return (
    <span className={clsx("tabular-nums", estimate?.overCap && "text-danger")}>
      {estimate ? describeEstimate(estimate, Date.now()) : (failure?.message ?? "pricing…")}
    </span>
  );
}
