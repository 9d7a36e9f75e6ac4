import { PlugZap } from "lucide-react";
import type { chat } from "../../api";
import { openSettings } from "../../state/view";
import { Button } from "../../ui/Button";

/** Says what keeps a provider from working, in the backend's words. */
export function SetupNotice({ problem, recheck }: { problem: chat.Refusal; recheck: () => void }) {
  return (
    <div role="status" className="flex w-full gap-2.5 rounded-xl border bg-panel p-3 text-left text-sm text-ink">
      <PlugZap className="mt-0.5 text-accent" />
      <div className="min-w-0 space-y-2">
        <p className="whitespace-pre-wrap wrap-anywhere">{problem.message}</p>
        <div className="flex gap-1.5">
          {problem.setting && (
            <Button small onClick={() => openSettings(problem.setting)}>
              Open Settings
            </Button>
          )}
          <Button small onClick={recheck}>
            Check again
          </Button>
        </div>
      </div>
    </div>
  );
}
