import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { useState } from "react";
import { type Vendor, Vendors } from "../../api/accounts";
import { useReading } from "../../state/reading";
import { currentSession } from "../../state/sessions";
import { dismissToasts } from "../../state/toasts";
import { Problem } from "../../ui/Field";
import { AccountsForm } from "./AccountsForm";
import type { Setting } from "./sections";
import { hasChanges, useUnsaved } from "./unsaved";

export function Accounts({ setting }: { setting: Setting }) {
  const [saves, setSaves] = useState(0);
  const { value: vendors, failure } = useReading(Vendors, [saves]);
  const saved = () => {
    setSaves((count) => count + 1);
    dismissToasts({ cause: setting.id });
  };
  return (
    <section id={setting.id} tabIndex={-1} aria-label={setting.label} className="space-y-3 text-sm outline-none">
      <p className="text-muted">{setting.description}</p>
      <Problem>{failure?.message}</Problem>
      <div className="divide-y rounded-xl border empty:hidden">
        {vendors?.map((vendor) => (
          <Account key={vendor.id} vendor={vendor} onSaved={saved} />
        ))}
      </div>
      <p className="text-xs text-faint">
        Claude, Codex, Gemini and the other agents keep their own sign-in, which Asides never handles.
      </p>
    </section>
  );
}

function Account({ vendor, onSaved }: { vendor: Vendor; onSaved: () => void }) {
  const [inUse] = useState(currentSession()?.provider === vendor.id);
  const changed = useUnsaved((unsaved) => hasChanges(unsaved[vendor.id]));
  // Only one account can be open, and one with unsaved changes comes first.
  const [open] = useState(() => changed || (inUse && !Object.values(useUnsaved.getState()).some(hasChanges)));
  const status = {
    "": "No key",
    keyring: "Key saved",
    environment: `Key from ${vendor.keyVariable}`,
    withheld: "Key not allowed yet",
  };
  const ready = vendor.keySource === "keyring" || vendor.keySource === "environment";
  return (
    <details name="account" open={open} className="group">
      <summary className="flex min-h-10 cursor-pointer list-none items-center gap-2 rounded-xl px-3 -outline-offset-2 [&::-webkit-details-marker]:hidden">
        <ChevronRight className="size-3.5 text-faint group-open:rotate-90" />
        <span className="flex-1 font-medium whitespace-nowrap">{vendor.name}</span>{" "}
        <span className={clsx("truncate text-xs", ready && !changed ? "text-success" : "text-faint")}>
          {changed ? "Unsaved changes" : status[vendor.keySource]}
        </span>
      </summary>
      <AccountsForm vendor={vendor} wantsKey={inUse && !vendor.keySource} onSaved={onSaved} />
    </details>
  );
}
