import { useEffect, useId, useRef, useState } from "react";
import { failureOf } from "../../api";
import { AllowVendorVariable, RemoveVendorKey, SaveVendor, TestVendor, type Vendor } from "../../api/accounts";
import { Button } from "../../ui/Button";
import { Input, Problem } from "../../ui/Field";
import { Spinner } from "../../ui/marks";
import { AccountsModels } from "./AccountsModels";
import { type Draft, draftOf, settingsOf } from "./accountDraft";
import { hasChanges, setUnsaved, type Unsaved, unsavedOf, useUnsaved } from "./unsaved";

interface Props {
  vendor: Vendor;
  /** Puts the focus in the key's field. */
  wantsKey: boolean;
  onSaved: () => void;
}

const LABEL = "mb-1 block text-xs font-medium text-muted";

export function AccountsForm({ vendor, wantsKey, onSaved }: Props) {
  const id = useId();
  const keyField = useRef<HTMLInputElement>(null);
  const unsaved = useUnsaved((all) => all[vendor.id]);
  const { key = "", draft: edited } = unsaved ?? {};
  const [outcome, setOutcome] = useState<{ busy?: boolean; success?: string; problem?: string }>({});
  const draft = edited ?? draftOf(vendor);
  const changed = hasChanges(unsaved);
  const custom = vendor.defaults.endpoint === "";

  useEffect(() => {
    // Taking the focus from a tab would break moving through the tabs with the arrow keys.
    if (wantsKey && document.activeElement?.role !== "tab") keyField.current?.focus();
  }, [wantsKey]);

  const run = (work: () => Promise<void>, success: string) => {
    if (outcome.busy) return;
    setOutcome({ busy: true });
    work().then(
      () => setOutcome({ success }),
      (error) => setOutcome({ problem: failureOf(error).message }),
    );
  };
  const save = async () => {
    if (!changed) return;
    await SaveVendor(vendor.id, settingsOf(draft), key);
    // What was typed while it was being saved is still unsaved.
    const now = unsavedOf(vendor.id);
    setUnsaved(vendor.id, { key: now.key === key ? "" : now.key, draft: now.draft === edited ? undefined : now.draft });
    onSaved();
  };
  const remember = (next: Unsaved) => {
    setUnsaved(vendor.id, next);
    setOutcome(({ busy }) => ({ busy }));
  };
  const edit = (change: Partial<Draft>) => remember({ key, draft: { ...draft, ...change } });
  const allowVariable = () => AllowVendorVariable(vendor.id, vendor.endpoint).finally(onSaved);
  const placeholders = {
    "": "Paste your key",
    withheld: "Paste a key for this endpoint",
    keyring: "Saved. Paste another to replace it",
    environment: `Using ${vendor.keyVariable}`,
  };

  return (
    <form
      noValidate
      aria-label={vendor.name}
      className="space-y-3.5 px-3 pt-1 pb-3.5 sm:pl-8.5"
      onSubmit={(event) => {
        event.preventDefault();
        run(save, "Saved.");
      }}
    >
      <div>
        <label htmlFor={`${id}-key`} className={LABEL}>
          API key
        </label>
        <div className="flex gap-1.5">
          <Input
            ref={keyField}
            id={`${id}-key`}
            type="password"
            className="flex-1"
            placeholder={placeholders[vendor.keySource]}
            value={key}
            onChange={(event) => remember({ key: event.target.value, draft: edited })}
          />
          {vendor.keySource === "keyring" && (
            <Button onClick={() => run(() => RemoveVendorKey(vendor.id).finally(onSaved), "The key was removed.")}>
              Remove key
            </Button>
          )}
        </div>
      </div>
      <div>
        <label htmlFor={`${id}-endpoint`} className={LABEL}>
          Endpoint
        </label>
        <Input
          id={`${id}-endpoint`}
          inputMode="url"
          className="w-full"
          placeholder={vendor.defaults.endpoint || "https://api.example.com/anthropic"}
          value={draft.endpoint}
          onChange={(event) => edit({ endpoint: event.target.value })}
        />
      </div>
      {vendor.keySource === "withheld" && !changed && (
        <div className="flex flex-wrap items-center justify-between gap-2 rounded-lg bg-accent-soft px-3 py-2">
          <p className="min-w-0 wrap-anywhere">
            Send the key in {vendor.keyVariable} to {new URL(vendor.endpoint).host}?
          </p>
          <Button small onClick={() => run(allowVariable, "The key is allowed.")}>
            Allow key
          </Button>
        </div>
      )}
      <AccountsModels rows={draft.rows} onChange={(rows) => edit({ rows })} />
      <Problem>{outcome.problem}</Problem>
      <div className="flex flex-wrap items-center gap-1.5">
        <Button type="submit" tone={changed ? "primary" : "plain"}>
          Save
        </Button>
        <Button
          title="Asks the default model for one token"
          onClick={() => run(() => save().then(() => TestVendor(vendor.id)), "Connected. The default model answered.")}
        >
          {changed ? "Save and test" : "Test connection"}
        </Button>
        {!custom && JSON.stringify(draft) !== JSON.stringify(draftOf(vendor.defaults)) && (
          <Button tone="quiet" onClick={() => edit(draftOf(vendor.defaults))}>
            Reset to defaults
          </Button>
        )}
        {changed && (
          <Button tone="quiet" onClick={() => remember({})}>
            Discard edits
          </Button>
        )}
        <span role="status" className="pl-1 text-xs text-success">
          {outcome.busy ? <Spinner /> : !changed && outcome.success}
        </span>
      </div>
    </form>
  );
}
