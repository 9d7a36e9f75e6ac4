import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { chat } from "../../api";
import { count } from "../../ui/format";

interface Props {
  icon: LucideIcon;
  /** Why it has not gone. */
  status: ReactNode;
  message: { text: string; attachments?: chat.Attachment[] };
  children: ReactNode;
}

/** One line above the composer for a message that has not been sent, with its buttons. */
export function Waiting({ icon: Icon, status, message, children }: Props) {
  const files = message.attachments?.length;
  return (
    <li className="flex items-center gap-2.5 rounded-xl border bg-panel py-1 pr-1 pl-3">
      <Icon className="size-3.5 text-faint" />
      <div className="flex min-w-0 flex-1 gap-x-2.5 max-sm:flex-col sm:items-baseline">
        <span className="min-w-0 truncate text-sm sm:flex-1">{message.text.slice(0, 300)}</span>
        <span className="shrink-0 text-xs text-faint">
          {files ? `${count(files, "file")} · ` : ""}
          {status}
        </span>
      </div>
      <div className="flex items-center gap-0.5">{children}</div>
    </li>
  );
}
