import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { setOpened, useTranscript } from "../../state/transcript";

interface Props {
  /** The choice is kept under this, since a row that scrolls out of sight is unmounted. */
  id: string;
  summary: ReactNode;
  startsOpen?: boolean;
  /** Holds it open, as for a prompt. */
  pinned?: boolean;
  /** Shown in place of the children while it is folded. */
  preview?: ReactNode;
  children: ReactNode;
}

/** One quiet line that opens on a click. */
export function Disclosure({ id, summary, startsOpen = false, pinned, preview, children }: Props) {
  const open = useTranscript((state) => pinned || (state.opened[id] ?? startsOpen));
  return (
    <div>
      <button
        type="button"
        aria-expanded={open}
        data-discloses={!pinned || undefined}
        className="flex min-h-7 max-w-full items-center gap-2 rounded-md text-left text-sm text-muted -outline-offset-2 hover:text-ink pointer-coarse:min-h-9"
        onClick={() => setOpened([id], !open)}
      >
        {summary}
        <ChevronRight className={clsx("size-3 text-faint", open && "rotate-90")} />
      </button>
      {open ? <div className="flex flex-col gap-2 pt-0.5 pb-2 sm:pl-5.5">{children}</div> : preview}
    </div>
  );
}
