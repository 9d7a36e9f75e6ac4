import clsx from "clsx";
import { X } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import { type ReactNode, useState } from "react";
import { Button, IconButton } from "./Button";

interface Props {
  title: string;
  onClose: () => void;
  /** Leaves out the title bar. */
  bare?: boolean;
  wide?: boolean;
  children: ReactNode;
}

/** A modal dialog, open for as long as it is mounted. The focus starts on the element marked `data-autofocus`. */
export function Dialog({ title, onClose, bare, wide, children }: Props) {
  const [opener] = useState(document.activeElement);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Overlay className="fixed inset-0 z-30 flex items-start justify-center bg-scrim p-2 sm:pt-[11vh]">
        <Radix.Content
          aria-describedby={undefined}
          className={clsx(
            "floating shadow-none! flex max-h-full w-full flex-col outline-none sm:max-h-[78vh]",
            wide ? "max-w-3xl" : "max-w-xl",
          )}
          onOpenAutoFocus={(event) => {
            const first = (event.target as HTMLElement).querySelector<HTMLElement>("[data-autofocus]");
            if (first) event.preventDefault();
            first?.focus();
          }}
          onCloseAutoFocus={(event) => {
            event.preventDefault();
            if (document.activeElement !== document.body) return;
            // The menu item that opened the dialog is gone by now.
            const home =
              opener?.isConnected && opener !== document.body ? opener : document.querySelector("[data-home]");
            if (home instanceof HTMLElement) home.focus();
          }}
          onInteractOutside={(event) => {
            if (event.target instanceof Element && event.target.closest("[data-toasts]")) event.preventDefault();
          }}
        >
          <div className={bare ? "sr-only" : "flex items-center justify-between border-b py-2 pr-2 pl-5"}>
            <Radix.Title className="truncate font-semibold">{title}</Radix.Title>
            {!bare && <IconButton label="Close" icon={X} onClick={onClose} />}
          </div>
          {children}
        </Radix.Content>
      </Radix.Overlay>
    </Radix.Root>
  );
}

interface FormProps {
  onSubmit: () => void;
  /** The button that submits. */
  action: ReactNode;
  children: ReactNode;
}

/** A dialog's fields, above its buttons. Enter submits it. */
export function DialogForm({ onSubmit, action, children }: FormProps) {
  return (
    <form
      noValidate
      className="flex min-h-0 flex-col"
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    >
      <div className="flex flex-col gap-4 overflow-y-auto p-5">{children}</div>
      <div className="flex justify-end gap-2 border-t px-5 py-3">
        <Radix.Close asChild>
          <Button>Cancel</Button>
        </Radix.Close>
        {action}
      </div>
    </form>
  );
}
