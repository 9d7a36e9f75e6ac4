import { ShieldOff } from "lucide-react";
import { useEffect, useState } from "react";
import { backend, type chat } from "../../api";

/** Says so when a session's asides get no private copy of the project. */
export function SealNote({ session }: { session: chat.Session }) {
  const [problem, setProblem] = useState("");
  const { id, asidesRunning } = session;
  // Each aside that runs may find out something new.
  useEffect(() => {
    let current = true;
    // Whatever keeps an aside from starting is said where its price would be.
    const answer = backend.SealProblem(id).catch(() => "");
    answer.then((found) => current && setProblem(found));
    return () => {
      current = false;
    };
  }, [id, asidesRunning]);
  if (!problem) return null;
  return (
    <p role="note" className="order-last flex w-full gap-1.5 px-2 pb-1 text-muted wrap-anywhere">
      <ShieldOff className="mt-0.5 size-3.5 text-faint" />
      <span>No seal: an aside here works on your real files, and asks before it writes. {problem}</span>
    </p>
  );
}
