import { CircleAlert, Info, X } from "lucide-react";
import { useEffect } from "react";
import { dismissToast, type Toast, useToasts } from "./state/toasts";
import { focusComposer } from "./state/view";
import { Button, IconButton } from "./ui/Button";

const NEWS_MILLIS = 5000;

export function Toasts() {
  const toasts = useToasts();
  return (
    <section
      data-toasts
      aria-label="Notifications"
      aria-live="polite"
      className="pointer-events-none fixed inset-x-2 top-14 z-50 flex flex-col items-end gap-2 sm:inset-x-4"
    >
      {toasts.map((toast) => (
        <Card key={toast.key} toast={toast} />
      ))}
    </section>
  );
}

function Card({ toast }: { toast: Toast }) {
  const { key, tone, message, actions } = toast;
  useEffect(() => {
    if (toast.tone === "error") return;
    const timer = setTimeout(dismissToast, NEWS_MILLIS, toast.key);
    return () => clearTimeout(timer);
  }, [toast]);
  const close = (then?: () => void) => {
    dismissToast(key);
    focusComposer();
    then?.();
  };
  return (
    <div
      role={tone === "error" ? "alert" : "status"}
      className="floating pointer-events-auto flex w-full max-w-md items-start gap-2.5 py-2 pr-2 pl-3.5"
    >
      {tone === "error" ? <CircleAlert className="mt-1.5 text-danger" /> : <Info className="mt-1.5 text-faint" />}
      <div className="min-w-0 flex-1 space-y-2.5 py-1">
        <p className="max-h-[50vh] overflow-y-auto text-sm whitespace-pre-wrap wrap-anywhere">{message}</p>
        {actions.length > 0 && (
          <div className="flex flex-wrap gap-1.5">
            {actions.map(({ label, run }) => (
              <Button key={label} small onClick={() => close(run)}>
                {label}
              </Button>
            ))}
          </div>
        )}
      </div>
      <IconButton small label="Dismiss" icon={X} onClick={() => close()} />
    </div>
  );
}
