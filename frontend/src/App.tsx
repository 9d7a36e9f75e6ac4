import { CircleAlert } from "lucide-react";
import { lazy, type ReactNode, Suspense, useLayoutEffect } from "react";
import { ErrorBoundary } from "react-error-boundary";
import { failureOf } from "./api";
import { SessionPanel } from "./features/sessions/SessionPanel";
import { Sidebar } from "./features/sessions/Sidebar";
import { Welcome } from "./features/sessions/Welcome";
import { Starting } from "./Starting";
import { notePainted, useBoot, usePainted } from "./state/boot";
import { useCurrentSession } from "./state/sessions";
import { Toasts } from "./Toasts";
import { Button } from "./ui/Button";
import { Placard } from "./ui/marks";

// Fetched just after the first frame, so that what is typed straight after a shortcut lands in its dialog.
const Dialogs = lazy(() => import("./Dialogs"));

export function App() {
  return (
    <ErrorBoundary
      fallbackRender={({ error }) => (
        <Fatal title="The window hit a fault" reason={failureOf(error).message}>
          <p>Your sessions and drafts are saved, and the agents are still running.</p>
          <Button tone="primary" onClick={() => location.reload()}>
            Reload
          </Button>
        </Fatal>
      )}
    >
      <Workspace />
    </ErrorBoundary>
  );
}

function Workspace() {
  const { start, fatal } = useBoot();
  const painted = usePainted();
  if (fatal) return <Fatal title="Asides can't start" reason={fatal} />;
  if (!start) return <Starting />;
  return (
    <div className="flex h-full flex-col">
      {start.banner && (
        <aside aria-label="Notice" className="border-b bg-accent-soft px-3 py-1 text-center text-xs text-accent">
          {start.banner}
        </aside>
      )}
      <div className="flex min-h-0 flex-1">
        <Sidebar />
        <Main />
      </div>
      <Suspense>{painted && <Dialogs />}</Suspense>
      <Toasts />
    </div>
  );
}

function Main() {
  const session = useCurrentSession();
  useLayoutEffect(notePainted, []);
  return (
    // Without containment here and on the message box, WebKitGTK paints the whole window on every key.
    <main className="relative flex min-w-0 flex-1 flex-col contain-strict">
      {session ? <SessionPanel key={session.id} session={session} /> : <Welcome />}
    </main>
  );
}

function Fatal({ title, reason, children }: { title: string; reason: string; children?: ReactNode }) {
  return (
    <main className="flex h-full flex-col">
      <h1 className="sr-only">Asides</h1>
      <Placard mark={<CircleAlert className="size-8 text-danger" />} title={title}>
        <p role="alert" className="whitespace-pre-wrap">
          {reason}
        </p>
        {children}
      </Placard>
    </main>
  );
}
