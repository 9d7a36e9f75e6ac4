import { create } from "zustand";
import { backend, type chat, failureOf, onEvent } from "../../api";
import { receiveSessions, showSession } from "../../state/sessions";
import { toast } from "../../state/toasts";
import { closeDialog, useView } from "../../state/view";
import { count } from "../../ui/format";

export interface ImportRun {
  current: chat.Conversation;
  percent: number;
  /** The place of the current one among those asked for. */
  index: number;
  total: number;
  stopping?: boolean;
}

/** An import outlives its dialog, so it is kept here. */
export const useImporting = create<{ run?: ImportRun; problem: string }>(() => ({ problem: "" }));

const { getState: get, setState: set } = useImporting;

const dialogIsOpen = () => useView.getState().dialog?.name === "import";

function showProgress({ progress }: chat.Event) {
  const { run } = get();
  if (run && progress?.conversationId === run.current.id && progress.percent > run.percent)
    set({ run: { ...run, percent: progress.percent } });
}

/** Imports one after another. If one fails, the rest are still tried. */
export async function importAll(conversations: chat.Conversation[]) {
  if (get().run) return;
  const stopListening = onEvent("import:progress", showProgress);
  const sessions: chat.Session[] = [];
  const problems: string[] = [];
  for (const [index, current] of conversations.entries()) {
    set({ problem: "", run: { current, percent: 0, index, total: conversations.length } });
    try {
      sessions.push(await backend.ImportConversation(current.id));
    } catch (error) {
      if (!get().run?.stopping) problems.push(`“${current.title}” wasn't imported. ${failureOf(error).message}`);
    }
    if (get().run?.stopping) break;
  }
  stopListening();
  receiveSessions(sessions);
  const stopped = get().run?.stopping;
  const problem = problems.length > 1 ? `${problems[0]} Nor were ${problems.length - 1} more.` : (problems[0] ?? "");
  set({ run: undefined, problem: dialogIsOpen() ? problem : "" });
  if (problem && !dialogIsOpen()) toast(problem, { tone: "error" });

  const [first] = sessions;
  if (!first) return;
  const opens = dialogIsOpen() && !problem && !stopped;
  if (opens) openSession(first.id);
  if (!opens || sessions.length > 1) {
    const actions = opens ? [] : [{ label: "Open", run: () => openSession(first.id) }];
    toast(`Imported ${count(sessions.length, "session")}.`, { actions });
  }
}

export function openSession(sessionId: string) {
  closeDialog();
  showSession(sessionId);
}

export function stopImporting() {
  const { run } = get();
  if (!run) return;
  set({ run: { ...run, stopping: true } });
  backend.StopImport(run.current.id);
}
