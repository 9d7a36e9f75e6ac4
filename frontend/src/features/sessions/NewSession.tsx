import clsx from "clsx";
import { useState } from "react";
import { backend, type chat, failureOf } from "../../api";
import { shortPath } from "../../state/boot";
import { useCatalog, useReading } from "../../state/reading";
import { rules } from "../../state/rules";
import { createSession, currentSession, NO_CHOICES, useSessions } from "../../state/sessions";
import { closeDialog } from "../../state/view";
import { Button } from "../../ui/Button";
import { Dialog, DialogForm } from "../../ui/Dialog";
import { Input, Problem } from "../../ui/Field";
import { baseName } from "../../ui/format";
import { Spinner } from "../../ui/marks";
import { reveal } from "../../ui/reveal";
import { ChoicePickers } from "../composer/ChoicePickers";
import { groupByFolder } from "./grouping";
import { SetupNotice } from "./SetupNotice";

const HEADING = "mb-1.5 block text-sm font-medium";
const RECENT_FOLDERS = 5;

export function NewSession() {
  const [folder, setFolder] = useState(shortPath(currentSession()?.folder ?? ""));
  const [provider, setProvider] = useState(currentSession()?.provider ?? rules().defaultProvider);
  const [choices, setChoices] = useState(NO_CHOICES);
  const [refusal, setRefusal] = useState("");
  const [creating, setCreating] = useState(false);
  const { catalog, problem, recheck } = useCatalog(provider, "");
  const providers = useReading(backend.Providers, [problem?.message]).value ?? [];
  const recent = groupByFolder(useSessions.getState().byId).slice(0, RECENT_FOLDERS);

  const fail = (error: unknown) => setRefusal(failureOf(error).message);
  const browse = () => backend.PickFolder().then((picked) => picked && setFolder(shortPath(picked)), fail);
  const create = () => {
    if (!folder.trim()) return setRefusal("Choose a folder for the agent to work in.");
    setCreating(true);
    createSession(folder.trim(), provider, choices)
      .then(closeDialog, fail)
      .finally(() => setCreating(false));
  };
  const pick = (id: string) => {
    setProvider(id);
    setChoices(NO_CHOICES);
  };

  return (
    <Dialog title="New session" onClose={closeDialog}>
      <DialogForm
        onSubmit={create}
        action={
          <Button type="submit" tone="primary" disabled={creating}>
            Start session
          </Button>
        }
      >
        <div>
          <label htmlFor="folder" className={HEADING}>
            Folder
          </label>
          <div className="flex gap-2">
            <Input
              data-autofocus
              id="folder"
              className="flex-1"
              placeholder="~/code/my-project"
              value={folder}
              onChange={(event) => setFolder(event.target.value)}
            />
            <Button onClick={browse}>Browse…</Button>
          </div>
          {recent.length > 1 && (
            <div className="mt-1.5 flex flex-wrap gap-1">
              {recent.map(([path]) => (
                <Button
                  key={path}
                  small
                  tone="quiet"
                  title={shortPath(path)}
                  onClick={() => setFolder(shortPath(path))}
                >
                  {baseName(path)}
                </Button>
              ))}
            </div>
          )}
        </div>
        <Problem>{refusal}</Problem>
        <fieldset>
          <legend className={HEADING}>Agent</legend>
          <div className="grid grid-cols-2 gap-1.5 sm:grid-cols-3">
            {providers.map((each) => (
              <ProviderCard key={each.id} provider={each} chosen={each.id === provider} pick={pick} />
            ))}
          </div>
        </fieldset>
        {problem && (
          <div key={problem.message} ref={reveal}>
            <SetupNotice problem={problem} recheck={recheck} />
          </div>
        )}
        <div className="flex min-h-8 flex-wrap items-center gap-2">
          {catalog && <ChoicePickers tone="plain" catalog={catalog} choices={choices} onChange={setChoices} />}
          {!catalog && !problem && (
            <span className="flex items-center gap-2 text-sm text-faint">
              <Spinner /> Asking for its models…
            </span>
          )}
        </div>
      </DialogForm>
    </Dialog>
  );
}

function ProviderCard({
  provider,
  chosen,
  pick,
}: {
  provider: chat.Provider;
  chosen: boolean;
  pick: (id: string) => void;
}) {
  const ready = provider.canFork ? "Ready" : "Ready, without asides";
  const lacking = provider.problem?.setting ? "Needs setting up" : "Not installed";
  return (
    <label
      className={clsx(
        "relative cursor-pointer rounded-lg border px-2.5 py-1.5 outline-accent has-focus-visible:outline-2",
        chosen ? "border-accent bg-accent-soft" : "hover:bg-hover",
      )}
    >
      <input
        type="radio"
        name="provider"
        className="absolute inset-0 size-full cursor-pointer opacity-0"
        checked={chosen}
        onChange={() => pick(provider.id)}
      />
      <span className="block truncate text-sm font-medium">{provider.name}</span>
      <span className={clsx("block truncate text-xs", provider.problem ? "text-faint" : "text-success")}>
        {provider.problem ? lacking : ready}
      </span>
    </label>
  );
}
