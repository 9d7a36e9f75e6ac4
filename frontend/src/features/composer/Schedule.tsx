import { useState } from "react";
import { closeDialog } from "../../state/view";
import { Button } from "../../ui/Button";
import { Dialog, DialogForm } from "../../ui/Dialog";
import { Input, Problem } from "../../ui/Field";
import { moment } from "../../ui/format";
import { MINUTE } from "./estimate";

function tomorrowMorning() {
  const date = new Date();
  date.setDate(date.getDate() + 1);
  return date.setHours(9, 0, 0, 0);
}

const PRESETS = [
  { label: "In 15 minutes", at: () => Date.now() + 15 * MINUTE },
  { label: "In 1 hour", at: () => Date.now() + 60 * MINUTE },
  { label: "In 5 hours", at: () => Date.now() + 300 * MINUTE },
  { label: "Tomorrow morning", at: tomorrowMorning },
];

/** The local time, as a datetime-local field takes it. */
const fieldValue = (millis: number) =>
  new Date(millis - new Date(millis).getTimezoneOffset() * MINUTE).toISOString().slice(0, 16);

export function Schedule({ dueAt = 0, choose }: { dueAt?: number; choose: (dueAt: number) => void }) {
  const [time, setTime] = useState(fieldValue(dueAt > Date.now() ? dueAt : Date.now() + 60 * MINUTE));
  const [problem, setProblem] = useState("");
  const schedule = (at: number) => {
    if (!(at > Date.now())) return setProblem("Choose a date and time in the future.");
    closeDialog();
    choose(at);
  };
  return (
    <Dialog title="Send Later" onClose={closeDialog}>
      <DialogForm
        onSubmit={() => schedule(new Date(time).getTime())}
        action={
          <Button type="submit" tone="primary">
            Schedule
          </Button>
        }
      >
        <div className="grid gap-1.5 sm:grid-cols-2">
          {PRESETS.map(({ label, at }, index) => (
            <Button
              key={label}
              data-autofocus={index === 0 || undefined}
              className="h-10 justify-between!"
              onClick={() => schedule(at())}
            >
              {label} <span className="text-xs font-normal text-faint">{moment(at())}</span>
            </Button>
          ))}
        </div>
        <div className="flex flex-wrap items-center justify-between gap-2">
          <label htmlFor="due" className="text-sm font-medium">
            Or at
          </label>
          <Input id="due" type="datetime-local" value={time} onChange={(event) => setTime(event.target.value)} />
        </div>
        <Problem>{problem}</Problem>
        <p className="text-xs text-faint">If Asides is closed at that time, it asks you before sending.</p>
      </DialogForm>
    </Dialog>
  );
}
