import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";

const TONES = {
  primary: "bg-accent text-on-accent hover:bg-accent/90",
  plain: "border border-line-strong bg-raised hover:bg-hover",
  quiet: "text-muted hover:bg-hover hover:text-ink aria-expanded:bg-hover",
  aside: "bg-aside text-on-aside",
  danger: "bg-danger text-canvas hover:bg-danger/90",
};

const SHAPE = "inline-flex shrink-0 items-center justify-center rounded-lg disabled:cursor-default disabled:opacity-50";

interface Props extends ComponentProps<"button"> {
  tone?: keyof typeof TONES;
  small?: boolean;
  icon?: LucideIcon;
}

/** A double-click presses a button once. */
function ignoringSecondClick(onClick: Props["onClick"]): Props["onClick"] {
  return (event) => {
    if (event.detail > 1) event.preventDefault();
    else onClick?.(event);
  };
}

export function Button({ tone = "plain", small, icon: Icon, className, children, onClick, ...rest }: Props) {
  const size = small ? "min-h-7 px-2 text-xs" : "min-h-8 px-3 text-sm";
  return (
    <button
      type="button"
      className={clsx(SHAPE, TONES[tone], size, "max-w-full gap-1.5 font-medium pointer-coarse:min-h-10", className)}
      onClick={ignoringSecondClick(onClick)}
      {...rest}
    >
      {Icon && <Icon className={clsx(small && "size-3.5")} />}
      {children}
    </button>
  );
}

/** The label is the accessible name and the tooltip. */
export function IconButton({
  label,
  tone = "quiet",
  small,
  icon: Icon,
  className,
  onClick,
  ...rest
}: Props & { label: string; icon: LucideIcon }) {
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      className={clsx(SHAPE, TONES[tone], small ? "size-7" : "size-8", "pointer-coarse:size-9", className)}
      onClick={ignoringSecondClick(onClick)}
      {...rest}
    >
      <Icon className={clsx(small && "size-3.5")} />
    </button>
  );
}
