import { CircleAlert, Search, SearchX, SquareTerminal } from "lucide-react";
import { type KeyboardEvent, useEffect, useId, useMemo, useRef, useState } from "react";
import { VList, type VListHandle } from "virtua";
import { backend, type chat } from "../../api";
import { shortPath } from "../../state/boot";
import { useReading } from "../../state/reading";
import { useSessions } from "../../state/sessions";
import { closeDialog } from "../../state/view";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Problem } from "../../ui/Field";
import { bytes, count, moment } from "../../ui/format";
import { Placard, Spinner } from "../../ui/marks";
import { type ImportRun, importAll, openSession, stopImporting, useImporting } from "./importing";
import { matcher } from "./matching";

const MARK = "size-8 text-faint";

export function Import() {
  const [attempt, setAttempt] = useState(0);
  const { value: found, failure } = useReading(async () => (await backend.Conversations()) ?? [], [attempt]);
  const lookAgain = <Button onClick={() => setAttempt(attempt + 1)}>Look again</Button>;
  useEffect(() => () => useImporting.setState({ problem: "" }), []);
  return (
    <Dialog wide title="Import sessions" onClose={closeDialog}>
      <div className="flex h-[34rem] min-h-0 flex-col">
        {failure ? (
          <Placard mark={<CircleAlert className="size-8 text-danger" />} title="The sessions can't be listed">
            <p role="alert">{failure.message}</p>
            {lookAgain}
          </Placard>
        ) : found?.length === 0 ? (
          <Placard mark={<SquareTerminal className={MARK} />} title="No sessions to import">
            <p>The sessions that you start with Claude Code in a terminal or an editor will be listed here.</p>
            {lookAgain}
          </Placard>
        ) : (
          <Chooser found={found} />
        )}
      </div>
    </Dialog>
  );
}

const ROWS_MOVED_BY_KEY: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, PageDown: 8, PageUp: -8 };

function Chooser({ found }: { found?: chat.Conversation[] }) {
  const [query, setQuery] = useState("");
  const [active, setActive] = useState(0);
  const list = useRef<VListHandle>(null);
  const id = useId();
  const { run, problem } = useImporting();
  const byId = useSessions((sessions) => sessions.byId);
  const imported = useMemo(() => new Map(Object.values(byId).map((s) => [s.conversationId, s.id])), [byId]);
  const find = useMemo(() => matcher(found ?? [], (c) => `${c.title} ${shortPath(c.folder)} ${c.id}`), [found]);
  const shown = useMemo(() => find(query), [find, query]);
  const notImported = shown.filter((conversation) => !imported.has(conversation.id));

  function choose(conversation: chat.Conversation) {
    const sessionId = imported.get(conversation.id);
    if (sessionId) openSession(sessionId);
    else importAll([conversation]);
  }

  function goTo(index: number) {
    setActive(index);
    list.current?.scrollToIndex(index, { align: "nearest" });
  }

  function onKeyDown(event: KeyboardEvent) {
    const move = ROWS_MOVED_BY_KEY[event.key];
    const chosen = shown[active];
    if (!chosen || (!move && event.key !== "Enter")) return;
    event.preventDefault();
    if (move) goTo(Math.max(0, Math.min(shown.length - 1, active + move)));
    else choose(chosen);
  }

  return (
    <>
      <div className="flex shrink-0 items-center gap-2.5 border-b px-5">
        <Search className="text-faint" />
        <input
          data-autofocus
          role="combobox"
          aria-label="Search by title or folder"
          aria-expanded={shown.length > 0}
          aria-controls={id}
          aria-activedescendant={shown[active] && `${id}-${active}`}
          placeholder="Search by title or folder"
          spellCheck={false}
          autoComplete="off"
          className="h-11 min-w-0 flex-1 outline-none"
          value={query}
          onKeyDown={onKeyDown}
          onChange={(event) => {
            setQuery(event.target.value);
            goTo(0);
          }}
        />
      </div>
      {!found ? (
        <p role="status" className="flex flex-1 items-center justify-center gap-2 text-sm text-faint">
          <Spinner /> Looking for Claude Code sessions…
        </p>
      ) : shown.length === 0 ? (
        <Placard mark={<SearchX className={MARK} />} title="Nothing found">
          <p>Try fewer or shorter words.</p>
        </Placard>
      ) : (
        <VList
          ref={list}
          id={id}
          role="listbox"
          aria-label="Claude Code sessions"
          tabIndex={-1}
          data={shown}
          keepMounted={[active]}
          className="min-h-0 flex-1 px-2 py-1.5 outline-none"
        >
          {(conversation, index) => (
            // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the search box takes the keys.
            <div
              key={conversation.id}
              id={`${id}-${index}`}
              role="option"
              aria-selected={index === active}
              aria-posinset={index + 1}
              aria-setsize={shown.length}
              data-selected={index === active}
              className="choice px-3"
              onPointerMove={() => setActive(index)}
              onMouseDown={(event) => event.preventDefault()}
              onClick={() => choose(conversation)}
            >
              <Summary conversation={conversation} imported={imported.has(conversation.id)} />
            </div>
          )}
        </VList>
      )}
      <div className="flex min-h-14 shrink-0 flex-col justify-center gap-2 border-t px-5 py-2.5">
        <Problem>{problem}</Problem>
        {run ? (
          <Progress run={run} />
        ) : (
          <div className="flex items-center justify-between gap-3">
            <p role="status" className="text-xs text-faint">
              {found && `${count(shown.length, "session")}. `}Importing leaves the original as it is.
            </p>
            {notImported.length > 1 && (
              <Button onClick={() => importAll(notImported)}>Import all {notImported.length}</Button>
            )}
          </div>
        )}
      </div>
    </>
  );
}

function Summary({ conversation, imported }: { conversation: chat.Conversation; imported: boolean }) {
  return (
    <>
      <span className="min-w-0 flex-1">
        <span className="block truncate">{conversation.title}</span>
        <span className="block truncate text-xs text-faint">{shortPath(conversation.folder)}</span>
      </span>
      <span className="shrink-0 text-right text-xs leading-5 text-faint tabular-nums">
        <span className="block">{moment(conversation.updatedAt)}</span>
        {imported ? <span className="font-medium text-success">Imported</span> : bytes(conversation.bytes)}
      </span>
    </>
  );
}

function Progress({ run: { current, percent, index, total, stopping } }: { run: ImportRun }) {
  const whole = Math.floor((100 * index + percent) / total);
  return (
    <div className="flex items-center gap-4">
      <div className="min-w-0 flex-1 space-y-1.5">
        <p className="truncate text-xs text-muted">
          Importing {total > 1 && `${index + 1} of ${total}: `}“{current.title}”
        </p>
        <div role="progressbar" aria-label="Import" aria-valuenow={whole} className="h-1 rounded-full bg-line-strong">
          <div className="h-full rounded-full bg-accent" style={{ width: `${whole}%` }} />
        </div>
      </div>
      <Button disabled={stopping} onClick={stopImporting}>
        Stop importing
      </Button>
    </div>
  );
}
