import clsx from "clsx";
import { Archive, ChevronRight, Plus, Search, Settings, SquarePen } from "lucide-react";
import { memo, useEffect, useState } from "react";
import type { chat } from "../../api";
import { chord, shortPath, usePainted } from "../../state/boot";
import { loadQueues, useQueues } from "../../state/queue";
import { createSession, newestFirst, showSession, titleOf, useSessions } from "../../state/sessions";
import { report } from "../../state/toasts";
import { openDialog, openSettings, showDrawer, useView } from "../../state/view";
import { IconButton } from "../../ui/Button";
import { baseName } from "../../ui/format";
import { Keys, Logo } from "../../ui/marks";
import { attentionOf, groupByFolder } from "./grouping";
import { StatusMark } from "./StatusMark";

const LINE =
  "flex h-8 w-full items-center gap-2 rounded-lg px-2 text-left text-sm -outline-offset-2 pointer-coarse:h-10";
const QUIET_LINE = `${LINE} text-muted hover:bg-hover`;
const FIRST_SHOWN = 8;
const MORE_SHOWN = 50;

const takeFocus = (button: HTMLElement | null) => button?.focus();
const closeOnEscape = ({ key }: { key: string }) => key === "Escape" && showDrawer(false);

export function Sidebar() {
  const drawer = useView((view) => view.drawer);
  const painted = usePainted();
  return (
    <>
      {drawer && (
        <button
          ref={takeFocus}
          type="button"
          aria-label="Close sidebar"
          onKeyDown={closeOnEscape}
          className="fixed inset-0 z-20 bg-scrim md:hidden"
          onClick={() => showDrawer(false)}
        />
      )}
      <nav
        aria-label="Sessions"
        className={clsx(
          "w-64 shrink-0 flex-col border-r bg-panel md:static md:flex",
          drawer ? "fixed inset-y-0 z-20 flex" : "hidden",
        )}
        onKeyDown={closeOnEscape}
      >
        <div className="flex h-12 shrink-0 items-center gap-1.5 px-3.5 font-semibold tracking-tight select-none">
          <Logo className="size-5" />
          Asides
        </div>
        <div className="px-2">
          <button
            type="button"
            aria-label="New session"
            className={QUIET_LINE}
            onClick={() => openDialog({ name: "newSession" })}
          >
            <SquarePen />
            <span className="flex-1">New session</span>
            <Keys>{chord("n")}</Keys>
          </button>
          <button
            type="button"
            aria-label="Search"
            className={QUIET_LINE}
            onClick={() => openDialog({ name: "palette" })}
          >
            <Search />
            <span className="flex-1">Search</span>
            <Keys>{chord("k")}</Keys>
          </button>
        </div>
        {painted ? <SessionList /> : <div className="flex-1" />}
        <div className="p-2">
          <button type="button" className={QUIET_LINE} onClick={() => openSettings()}>
            <Settings />
            Settings
          </button>
        </div>
      </nav>
    </>
  );
}

function SessionList() {
  const { byId, currentId } = useSessions();
  const [archiveOpen, setArchiveOpen] = useState(false);
  const archived = newestFirst(byId).filter((session) => session.archived);
  // Archiving puts a session out of sight, but not while it is waiting for the user.
  const archivedShown = archived.filter((session) => archiveOpen || attentionOf(session) === "Needs you");
  useEffect(() => void loadQueues(), []);
  const folders = groupByFolder(byId);
  const names = folders.map(([folder]) => baseName(folder));
  const nameOf = (folder: string) =>
    names.indexOf(baseName(folder)) === names.lastIndexOf(baseName(folder)) ? baseName(folder) : shortPath(folder);
  return (
    <div className="mt-2 min-h-0 flex-1 space-y-3 overflow-y-auto px-2 py-1">
      {folders.length === 0 && <p className="px-2 text-xs text-faint">Your sessions will be listed here, by folder.</p>}
      {folders.map(([folder, sessions]) => (
        <div key={folder}>
          <FolderHeading latest={sessions[0]} name={nameOf(folder)} />
          <Rows sessions={sessions} currentId={currentId} />
        </div>
      ))}
      {archived.length > 0 && (
        <div>
          <button
            type="button"
            aria-expanded={archiveOpen}
            className={QUIET_LINE}
            onClick={() => setArchiveOpen(!archiveOpen)}
          >
            <Archive />
            <span className="flex-1">Archived</span>
            <ChevronRight className={clsx("size-3.5", archiveOpen && "rotate-90")} />
          </button>
          {archivedShown.length > 0 && <Rows sessions={archivedShown} currentId={currentId} />}
        </div>
      )}
    </div>
  );
}

const FolderHeading = memo(
  ({ latest: { folder, provider, model, effort }, name }: { latest: chat.Session; name: string }) => (
    <div className="group flex items-center pl-2">
      <span title={shortPath(folder)} className="flex-1 truncate text-xs font-medium text-faint">
        {name}
      </span>
      <IconButton
        small
        label={`New session in ${name}`}
        icon={Plus}
        className="on-approach"
        // The permission mode is not carried over: a loose one is chosen each time.
        onClick={() => createSession(folder, provider, { model, effort, permissionMode: "" }).catch(report)}
      />
    </div>
  ),
);

function Rows({ sessions, currentId }: { sessions: chat.Session[]; currentId: string }) {
  const [limit, setLimit] = useState(FIRST_SHOWN);
  const queues = useQueues();
  const shown = sessions.filter(
    (session, index) => index < limit || session.id === currentId || attentionOf(session, queues[session.id]?.items),
  );
  return (
    <ul className="space-y-px">
      {shown.map((session) => (
        <Row key={session.id} session={session} current={session.id === currentId} />
      ))}
      {shown.length < sessions.length && (
        <li>
          <button
            type="button"
            className={`${LINE} text-xs text-faint hover:bg-hover`}
            onClick={() => setLimit(limit + MORE_SHOWN)}
          >
            Show more ({sessions.length - shown.length})
          </button>
        </li>
      )}
    </ul>
  );
}

const Row = memo(({ session, current }: { session: chat.Session; current: boolean }) => (
  <li>
    <button
      type="button"
      aria-current={current ? "page" : undefined}
      title={titleOf(session)}
      className={clsx(LINE, current ? "bg-ink/8" : "hover:bg-hover", !current && !session.unread && "text-muted")}
      onClick={() => showSession(session.id)}
    >
      <span className={clsx("flex-1 truncate", session.unread && "font-medium")}>{titleOf(session)}</span>
      <StatusMark session={session} />
    </button>
  </li>
));
