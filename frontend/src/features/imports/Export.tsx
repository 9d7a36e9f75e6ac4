import { useId, useState } from "react";
import { backend, failureOf } from "../../api";
import { shortPath } from "../../state/boot";
import { toast } from "../../state/toasts";
import { closeDialog, useView } from "../../state/view";
import { Button } from "../../ui/Button";
import { Dialog, DialogForm } from "../../ui/Dialog";
import { Problem, Switch } from "../../ui/Field";

const FORMATS = [
  { value: "md", label: "Markdown", detail: "To read or share" },
  { value: "json", label: "JSON", detail: "For programs, with every field" },
];

export function Export({ sessionId }: { sessionId: string }) {
  const [format, setFormat] = useState("md");
  const [asides, setAsides] = useState(true);
  const [busy, setBusy] = useState(false);
  const [problem, setProblem] = useState("");
  const id = useId();

  async function save() {
    if (busy) return;
    const { dialog } = useView.getState();
    const stillOpen = () => useView.getState().dialog === dialog;
    setBusy(true);
    setProblem("");
    try {
      const path = await backend.ExportSession(sessionId, format, asides);
      if (path) toast(`Exported to ${shortPath(path)}`);
      if (path && stillOpen()) closeDialog();
    } catch (error) {
      if (stillOpen()) setProblem(failureOf(error).message);
      else toast(failureOf(error).message, { tone: "error" });
    }
    setBusy(false);
  }

  return (
    <Dialog title="Export session" onClose={closeDialog}>
      <DialogForm
        onSubmit={save}
        action={
          <Button type="submit" tone="primary" aria-disabled={busy}>
            {busy ? "Exporting…" : "Export"}
          </Button>
        }
      >
        <fieldset className="grid gap-2 sm:grid-cols-2">
          <legend className="sr-only">Format</legend>
          {FORMATS.map(({ value, label, detail }) => (
            <label
              key={value}
              className="flex cursor-pointer items-center gap-2.5 rounded-lg border border-line-strong px-3 py-2 text-sm has-checked:border-accent has-checked:bg-accent-soft"
            >
              <input
                type="radio"
                name="format"
                data-autofocus={value === format || undefined}
                className="accent-accent"
                checked={value === format}
                onChange={() => setFormat(value)}
              />
              <span>
                {label} <span className="block text-xs text-faint">{detail}</span>
              </span>
            </label>
          ))}
        </fieldset>
        <div className="flex items-center justify-between gap-4 text-sm">
          <label htmlFor={id}>Include asides</label>
          <Switch id={id} checked={asides} onChange={setAsides} />
        </div>
        <p className="text-xs text-faint">
          The file holds the commands that the agent ran and all that they printed. Read it before you share it.
        </p>
        <Problem>{problem}</Problem>
      </DialogForm>
    </Dialog>
  );
}
