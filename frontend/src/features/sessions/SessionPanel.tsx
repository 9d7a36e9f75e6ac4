import { ShieldQuestion } from "lucide-react";
import { lazy, Suspense, useEffect } from "react";
import { backend, type chat } from "../../api";
import { shortPath, usePainted } from "../../state/boot";
import { loadDraft } from "../../state/drafts";
import { useCatalog, useProvider } from "../../state/reading";
import { report } from "../../state/toasts";
import { focusComposer } from "../../state/view";
import { Button } from "../../ui/Button";
import { Composer } from "../composer/Composer";
import { SessionHeader } from "./SessionHeader";
import { SetupNotice } from "./SetupNotice";

// The Markdown parser is the larger half of the code, and the composer need not wait for it.
const Transcript = lazy(() => import("../transcript/Transcript"));

export function SessionPanel({ session }: { session: chat.Session }) {
  const { catalog, problem, recheck } = useCatalog(session.provider, session.folder, session.trusted);
  const provider = useProvider(session.provider);
  const painted = usePainted();
  useEffect(() => void loadDraft(session.id), [session.id]);
  return (
    <>
      <SessionHeader session={session} provider={provider} />
      <div className="relative flex min-h-0 flex-1 flex-col">
        <Suspense>{painted && <Transcript session={session} canFork={provider?.canFork ?? true} />}</Suspense>
      </div>
      <div className="column flex flex-col gap-2 pb-2">
        {problem && <SetupNotice problem={problem} recheck={recheck} />}
        {!session.trusted && <TrustPrompt session={session} />}
        <Composer session={session} catalog={catalog} />
      </div>
    </>
  );
}

function TrustPrompt({ session }: { session: chat.Session }) {
  return (
    <section
      aria-label="Folder trust"
      className="flex gap-2.5 rounded-xl border border-accent/50 bg-accent-soft p-3.5 text-sm"
    >
      <ShieldQuestion className="mt-0.5 text-accent" />
      <div className="min-w-0 space-y-1">
        <p className="font-medium wrap-anywhere">Do you trust {shortPath(session.folder)}?</p>
        <p className="pb-1.5 text-muted">
          The agent will read its files, and any hooks or tools that the folder configures will run without asking.
          Nothing runs here until you say so.
        </p>
        <Button tone="primary" onClick={() => backend.TrustFolder(session.id).then(focusComposer, report)}>
          Trust folder
        </Button>
      </div>
    </section>
  );
}
