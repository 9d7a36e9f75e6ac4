import { CirclePause } from "lucide-react";
import type { chat } from "../../api";
import { useQueues } from "../../state/queue";
import { Spinner } from "../../ui/marks";
import { attentionOf } from "./grouping";

export function StatusMark({ session }: { session: chat.Session }) {
  const queue = useQueues((queues) => queues[session.id]?.items);
  const attention = attentionOf(session, queue);
  if (!attention) return null;
  if (attention === "Needs you") {
    return (
      <span className="shrink-0 rounded-full bg-accent px-1.5 text-[11px] leading-[18px] font-medium text-on-accent">
        {attention}
      </span>
    );
  }
  return (
    <span role="img" aria-label={attention} className="flex w-3.5 shrink-0 justify-center">
      {attention === "Working" && <Spinner />}
      {attention === "Message on hold" && <CirclePause className="size-3.5 text-accent" />}
      {attention === "Unread" && <span className="size-2 rounded-full bg-accent" />}
    </span>
  );
}
