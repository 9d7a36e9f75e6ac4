import { useEffect, useState } from "react";

const SECOND = 1000;

/** The time since a moment, counting on. It is hidden from screen readers, which would read out every second. */
export function Elapsed({ since }: { since: number }) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), SECOND);
    return () => clearInterval(timer);
  }, []);
  const seconds = Math.floor((now - since) / SECOND);
  if (seconds < 1) return null;
  return (
    <span aria-hidden className="tabular-nums">
      {seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`}
    </span>
  );
}
