import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";

export function Input({ className, ...rest }: ComponentProps<"input">) {
  return (
    <input
      spellCheck={false}
      autoComplete="off"
      className={clsx(
        "h-8 min-w-0 rounded-lg border border-line-strong bg-canvas px-2.5 text-sm -outline-offset-1 aria-invalid:border-danger aria-invalid:outline-danger pointer-coarse:h-10",
        className,
      )}
      {...rest}
    />
  );
}

interface SwitchProps extends Omit<ComponentProps<"button">, "onChange"> {
  checked: boolean;
  onChange: (on: boolean) => void;
}

export function Switch({ checked, onChange, ...rest }: SwitchProps) {
  return (
    <button
      type="button"
      role="switch"
      aria-checked={checked}
      className={clsx(
        "flex h-6 w-10 shrink-0 items-center rounded-full border px-1",
        checked ? "justify-end border-accent bg-accent" : "border-faint bg-panel",
      )}
      onClick={() => onChange(!checked)}
      {...rest}
    >
      <span className={clsx("size-3.5 rounded-full", checked ? "bg-on-accent" : "bg-faint")} />
    </button>
  );
}

/** Says what is wrong, beside the thing that is. */
export function Problem({ id, children }: { id?: string; children: ReactNode }) {
  if (!children) return null;
  return (
    <p id={id} role="alert" className="text-sm whitespace-pre-wrap text-danger wrap-anywhere">
      {children}
    </p>
  );
}
