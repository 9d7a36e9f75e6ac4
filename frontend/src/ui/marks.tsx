import clsx from "clsx";
import { Loader } from "lucide-react";
import type { ReactNode } from "react";

export const Spinner = () => <Loader className="size-3.5 text-faint motion-safe:animate-spin" />;

export const AsidePill = () => (
  <span className="inline-block shrink-0 rounded bg-aside-soft px-1.5 text-[10px] leading-4 font-semibold tracking-wider text-aside-ink select-none">
    ASIDE
  </span>
);

export const Keys = ({ children }: { children: ReactNode }) => (
  <kbd className="shrink-0 font-sans text-xs font-normal text-faint pointer-coarse:hidden">{children}</kbd>
);

/** A thread, and the dashed branch that leaves it. */
export const Logo = ({ className }: { className?: string }) => (
  <svg
    viewBox="0 0 24 24"
    fill="none"
    strokeWidth="2.4"
    strokeLinecap="round"
    aria-hidden="true"
    className={clsx("shrink-0", className)}
  >
    <path d="M7 3v18" className="stroke-ink" />
    <path d="M11.2 8.500c3.800.4 5.800 2 6.200 5" strokeDasharray="1.6 4" className="stroke-aside" />
    <circle cx="17.5" cy="18" r="2.8" className="fill-aside" />
  </svg>
);

/** Fills the space where there is nothing else to show, and says what to do. */
export function Placard({ mark, title, children }: { mark: ReactNode; title: string; children: ReactNode }) {
  return (
    <div className="flex min-h-0 flex-1 overflow-y-auto p-6">
      <div className="m-auto flex w-full max-w-md flex-col items-center gap-3 text-center text-muted wrap-anywhere">
        {mark}
        <h2 className="text-xl font-semibold tracking-tight text-ink">{title}</h2>
        {children}
      </div>
    </div>
  );
}
