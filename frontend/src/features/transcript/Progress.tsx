import { memo } from "react";
import { stopTurn, useCurrentSession } from "../../state/sessions";
import { Button } from "../../ui/Button";
import { Elapsed } from "../../ui/Elapsed";
import { count } from "../../ui/format";
import { Spinner } from "../../ui/marks";

export const Progress = memo(() => {
  const session = useCurrentSession();
  const jobs = session?.background ? `${count(session.background, "background job")} running` : "";
  const text = session?.status === "working" ? session.activity || "Working…" : session?.activity || jobs;
  return (
    <div role="status" className="min-h-px text-sm text-faint">
      {text && (
        <p className="flex items-center gap-2 py-1.5">
          <Spinner />
          {text}
          {session?.activity && <Elapsed since={session.activitySince} />}
          {session?.status === "idle" && jobs && (
            <Button small onClick={() => stopTurn(session)}>
              Stop jobs
            </Button>
          )}
        </p>
      )}
    </div>
  );
});
