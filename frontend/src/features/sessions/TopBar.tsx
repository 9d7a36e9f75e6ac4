import { PanelLeft } from "lucide-react";
import type { ReactNode } from "react";
import { useSessions } from "../../state/sessions";
import { showDrawer } from "../../state/view";
import { IconButton } from "../../ui/Button";
import { attentionOf } from "./grouping";

/** The strip above the main pane. In a narrow window it holds the way to the sidebar. */
export function TopBar({ children }: { children: ReactNode }) {
  const news = useSessions(({ byId, currentId }) =>
    Object.values(byId).some((other) => other.id !== currentId && (other.unread || attentionOf(other) === "Needs you")),
  );
  return (
    <header className="flex h-12 shrink-0 items-center gap-1 border-b px-2 md:pl-5">
      <span className="relative flex md:hidden">
        <IconButton label="Show sessions" icon={PanelLeft} onClick={() => showDrawer(true)} />
        {news && <span className="absolute top-1 right-1 size-2 rounded-full bg-accent" />}
      </span>
      {children}
    </header>
  );
}
