import clsx from "clsx";
import type { chat } from "../../api";
import { tokens } from "../../ui/format";

const NEARLY_FULL = 85;

export function ContextMeter({ context }: { context: chat.Context }) {
  const used = context.sent + context.fresh;
  if (!used || !context.window) return null;
  const percent = Math.min(100, Math.round((100 * used) / context.window));
  const detail = `${tokens(used)} of ${tokens(context.window)} tokens`;
  return (
    // biome-ignore lint/a11y/useSemanticElements: a meter element cannot be drawn as a ring.
    <div
      role="meter"
      aria-label="Context used"
      aria-valuenow={percent}
      aria-valuetext={detail}
      title={detail}
      className={clsx(
        "ml-auto flex shrink-0 items-center gap-1.5 px-2 text-xs tabular-nums",
        percent < NEARLY_FULL ? "text-faint" : "text-danger",
      )}
    >
      <svg viewBox="0 0 16 16" fill="none" strokeWidth="2.5" aria-hidden="true" className="size-3.5 -rotate-90">
        <circle cx="8" cy="8" r="6" className="stroke-line-strong" />
        <circle cx="8" cy="8" r="6" pathLength="100" strokeDasharray={`${percent} 100`} className="stroke-current" />
      </svg>
      <span>
        {percent}%<span className="max-sm:hidden"> of context</span>
      </span>
    </div>
  );
}
