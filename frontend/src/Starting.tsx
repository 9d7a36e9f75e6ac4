import { useEffect, useState } from "react";
import { backend } from "./api";
import { useReading } from "./state/reading";
import { Logo, Placard, Spinner } from "./ui/marks";

const POLL_MILLIS = 300;

/** Stands in until the app has started. It is blank unless an upgrade of the database is holding that up. */
export function Starting() {
  const [polls, setPolls] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setPolls((count) => count + 1), POLL_MILLIS);
    return () => clearInterval(timer);
  }, []);
  const { value: upgrade } = useReading(() => (polls > 0 ? backend.Upgrading() : undefined), [polls]);
  if (!upgrade?.step) return null;
  return (
    <main className="flex h-full flex-col">
      <h1 className="sr-only">Asides</h1>
      <Placard mark={<Logo className="size-10" />} title="Upgrading your data">
        <p role="status" className="flex items-center gap-2 tabular-nums">
          <Spinner />
          {upgrade.step === "backup"
            ? `Step 1 of 2: backing up, ${upgrade.percent}%`
            : "Step 2 of 2: converting and checking"}
        </p>
        <p className="text-sm text-faint">This happens once. If you quit now, nothing is lost.</p>
      </Placard>
    </main>
  );
}
