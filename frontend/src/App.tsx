import { CircleAlert } from "lucide-react";
import { useLayoutEffect } from "react";
import { Dialogs } from "./Dialogs";
import { SessionPanel } from "./features/sessions/SessionPanel";
import { Sidebar } from "./features/sessions/Sidebar";
import { Welcome } from "./features/sessions/Welcome";
import { notePainted, useBoot } from "./state/boot";
import { useCurrentSession } from "./state/sessions";
import { Toasts } from "./Toasts";
import { Placard } from "./ui/marks";

export function App() {
  const { start, fatal } = useBoot();
  if (fatal) return <Fatal reason={fatal} />;
  if (!start) return null;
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
      <Dialogs />
      <Toasts />
    </div>
  );
}

function Main() {
  const session = useCurrentSession();
  useLayoutEffect(notePainted, []);
  return (
    <main className="relative flex min-w-0 flex-1 flex-col">
      {session ? <SessionPanel key={session.id} session={session} /> : <Welcome />}
    </main>
  );
}

function Fatal({ reason }: { reason: string }) {
  return (
    <main className="flex h-full flex-col">
      <h1 className="sr-only">Asides</h1>
      <Placard mark={<CircleAlert className="size-8 text-danger" />} title="Asides can't start">
        <p role="alert" className="whitespace-pre-wrap">
          {reason}
        </p>
      </Placard>
    </main>
  );
}
