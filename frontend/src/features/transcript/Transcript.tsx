import { CircleAlert } from "lucide-react";
import type { chat } from "../../api";
import { openTranscript, useTranscript } from "../../state/transcript";
import { Button } from "../../ui/Button";
import { baseName } from "../../ui/format";
import { AsidePill, Logo, Placard } from "../../ui/marks";
import { RowList } from "./RowList";

export default function Transcript({ session, canFork }: { session: chat.Session; canFork: boolean }) {
  const opening = useTranscript((state) => state.opening);
  const problem = useTranscript((state) => state.problem);
  const loaded = useTranscript((state) => state.span !== null);
  const empty = useTranscript((state) => state.messages.length === 0);
  if (problem) {
    return (
      <Placard mark={<CircleAlert className="size-8 text-danger" />} title="This conversation can't be read">
        <p role="alert">{problem}</p>
        <Button onClick={() => openTranscript(session.id)}>Try again</Button>
      </Placard>
    );
  }
  if (!loaded) return null;
  if (!empty) return <RowList key={opening} />;
  return (
    <Placard mark={<Logo className="size-10" />} title={`What shall we do in ${baseName(session.folder)}?`}>
      <p className="text-balance">Describe a task below. Type @ to mention a file, or / for a command.</p>
      {canFork && (
        <p className="mt-3 rounded-xl border border-dashed border-aside px-4 py-3 text-sm text-balance">
          <AsidePill /> Once you are under way, start a message with{" "}
          <code className="font-mono text-xs text-ink">/btw</code> or hold Send to ask a side question. The main chat
          never sees it.
        </p>
      )}
    </Placard>
  );
}
