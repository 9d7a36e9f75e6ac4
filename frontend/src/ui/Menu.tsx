import clsx from "clsx";
import { Check, ChevronDown, type LucideIcon } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import { type ComponentProps, type ReactNode, useId } from "react";
import { Button } from "./Button";

interface MenuProps extends Pick<ComponentProps<typeof DropdownMenu.Content>, "side" | "align" | "children"> {
  trigger: ReactNode;
  open?: boolean;
  onOpenChange?: (open: boolean) => void;
  /** Where the focus goes when the menu closes, if not back to the trigger. */
  refocus?: () => void;
}

export function Menu({ trigger, open, onOpenChange, refocus, ...content }: MenuProps) {
  return (
    <DropdownMenu.Root modal={false} open={open} onOpenChange={onOpenChange}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Content
        align="end"
        sideOffset={6}
        collisionPadding={8}
        loop
        className="floating z-40 max-h-[min(28rem,var(--radix-popper-available-height))] max-w-[min(22rem,100vw-1rem)] min-w-52 overflow-y-auto p-1 text-left font-normal text-ink outline-none"
        onCloseAutoFocus={(event) => {
          // An item may have opened a dialog, or a click elsewhere may have taken the focus.
          if (document.activeElement !== document.body) return event.preventDefault();
          if (!refocus) return;
          event.preventDefault();
          refocus();
        }}
        {...content}
      />
    </DropdownMenu.Root>
  );
}

interface ItemText {
  label: string;
  /** A second line. It describes the item and is no part of its name. */
  detail?: ReactNode;
  icon?: LucideIcon;
}

function useItemText({ label, detail, icon: Icon }: ItemText) {
  const id = useId();
  const content = (
    <>
      {Icon && <Icon className="mt-0.5 self-start text-faint pointer-coarse:mt-0 pointer-coarse:self-center" />}
      <span className="min-w-0 flex-1">
        <span className="block truncate">{label}</span>
        {detail && (
          <span id={id} className="block text-xs text-faint">
            {detail}
          </span>
        )}
      </span>
    </>
  );
  return { content, nameProps: { "aria-label": label, "aria-describedby": detail ? id : undefined, textValue: label } };
}

const Tick = () => (
  <span className="w-4">
    <DropdownMenu.ItemIndicator>
      <Check />
    </DropdownMenu.ItemIndicator>
  </span>
);

interface ItemProps extends ItemText {
  onSelect: (event: Event) => void;
  disabled?: boolean;
  danger?: boolean;
}

export function MenuItem({ onSelect, disabled, danger, ...text }: ItemProps) {
  const { content, nameProps } = useItemText(text);
  return (
    <DropdownMenu.Item {...nameProps} className={clsx("choice", danger && "text-danger")} {...{ onSelect, disabled }}>
      {content}
    </DropdownMenu.Item>
  );
}

export function MenuCheck({
  checked,
  onChange,
  ...text
}: ItemText & { checked: boolean; onChange: (on: boolean) => void }) {
  const { content, nameProps } = useItemText(text);
  return (
    <DropdownMenu.CheckboxItem {...nameProps} className="choice" checked={checked} onCheckedChange={onChange}>
      {content}
      <Tick />
    </DropdownMenu.CheckboxItem>
  );
}

export const MenuSeparator = () => <DropdownMenu.Separator className="-mx-1 my-1 border-t" />;

export const MenuNote = ({ children }: { children: ReactNode }) => (
  <DropdownMenu.Label className="px-2.5 py-1.5 text-xs text-faint">{children}</DropdownMenu.Label>
);

interface Option {
  value: string;
  label: string;
  description?: string;
}

function PickerOption({ value, label, description }: Option) {
  const { content, nameProps } = useItemText({ label, detail: description });
  return (
    <DropdownMenu.RadioItem {...nameProps} className="choice" value={value}>
      {content}
      <Tick />
    </DropdownMenu.RadioItem>
  );
}

interface PickerProps {
  label: string;
  icon?: LucideIcon;
  value: string;
  options: Option[];
  onChange: (value: string) => void;
  tone?: "quiet" | "plain";
  refocus?: () => void;
}

export function Picker({ label, icon, value, options, onChange, tone = "quiet", refocus }: PickerProps) {
  const shown = options.find((option) => option.value === value)?.label ?? value;
  const trigger = (
    <Button
      tone={tone}
      small={tone === "quiet"}
      icon={icon}
      aria-label={`${label}: ${shown}`}
      className="min-w-0 shrink!"
    >
      <span className="truncate">{shown}</span>
      <ChevronDown className="size-3 text-faint" />
    </Button>
  );
  return (
    <Menu trigger={trigger} align="start" refocus={refocus}>
      <MenuNote>{label}</MenuNote>
      <DropdownMenu.RadioGroup value={value} onValueChange={onChange}>
        {options.map((option) => (
          <PickerOption key={option.value} {...option} />
        ))}
      </DropdownMenu.RadioGroup>
    </Menu>
  );
}
