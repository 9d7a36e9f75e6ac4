import { Command } from "cmdk";
import { Ellipsis, type LucideIcon, MessageSquare, Search, SlidersHorizontal, TextSearch } from "lucide-react";
import { type ReactNode, useState } from "react";
import { backend } from "../../api";
import { chord } from "../../state/boot";
import { useReading } from "../../state/reading";
import { newestFirst, showSession, titleOf, useSessions } from "../../state/sessions";
import { closeDialog, openSettings } from "../../state/view";
import { Dialog } from "../../ui/Dialog";
import { baseName } from "../../ui/format";
import { AsidePill, Keys } from "../../ui/marks";
import { findWords } from "../../ui/words";
import { SECTIONS } from "../settings/sections";
import { commands } from "./commands";

const MOST_SESSIONS = 6;
const MESSAGES_AT_FIRST = 30;

interface Entry {
  id: string;
  label: string;
  icon: LucideIcon;
  aside?: boolean;
  note?: ReactNode;
  /** Choosing it leaves the palette open. */
  stays?: boolean;
  run: () => void;
}

function localEntries(query: string): [string, Entry[]][] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = (text: string) => words.every((word) => text.toLowerCase().includes(word));
  const begins = (text: string) => words.every((word) => ` ${text}`.toLowerCase().includes(` ${word}`));
  const settings = SECTIONS.flatMap((section) =>
    section.settings
      .filter(
        ({ id, label, keywords }) => words.length > 0 && begins(`settings ${section.title} ${id} ${label} ${keywords}`),
      )
      .map(({ id, label }) => ({
        id,
        label,
        icon: SlidersHorizontal,
        note: section.title,
        run: () => openSettings(id),
      })),
  );
  const sessions = newestFirst(useSessions.getState().byId)
    .filter(
      (session) =>
        (words.length > 0 || !session.archived) && matches(`${titleOf(session)} ${baseName(session.folder)}`),
    )
    .slice(0, MOST_SESSIONS)
    .map((session) => ({
      id: session.id,
      label: titleOf(session),
      icon: MessageSquare,
      note: baseName(session.folder) + (session.archived ? " · Archived" : ""),
      run: () => showSession(session.id),
    }));
  const actions = commands()
    .filter(({ id, label }) => id !== "palette" && begins(label))
    .map(({ key, ...command }) => ({ ...command, note: key && <Keys>{chord(key)}</Keys> }));
  const groups: [string, Entry[]][] = [
    ["Commands", actions],
    ["Settings", settings],
    ["Sessions", sessions],
  ];
  // With nothing typed, the likeliest wish is another session.
  return words.length > 0 ? groups : groups.reverse();
}

export function Palette() {
  const [query, setQuery] = useState("");
  const [chosen, setChosen] = useState("");
  const [limit, setLimit] = useState(MESSAGES_AT_FIRST);
  const wanted = query.trim();
  const { value: found, failure } = useReading(
    // One more than is shown tells whether there are more.
    () =>
      wanted ? backend.Search(wanted, limit + 1).then((hits) => ({ wanted, limit, hits: hits ?? [] })) : undefined,
    [wanted, limit],
  );
  const messages = (found?.hits ?? []).slice(0, found?.limit).map((hit): Entry => {
    const session = useSessions.getState().byId[hit.sessionId];
    return {
      id: hit.messageId,
      label: hit.excerpt,
      icon: TextSearch,
      aside: Boolean(hit.sidechainGroupId),
      note: session && titleOf(session),
      run: () => showSession(hit.sessionId, { ...hit, query: found?.wanted }),
    };
  });
  const next = found?.hits[found.limit];
  if (found && next) {
    // It has the id of the first hit that it stands for, so the selection stays where it is.
    messages.push({
      id: next.messageId,
      label: "Show older matches",
      icon: Ellipsis,
      note: `Newest ${found.limit} shown`,
      stays: true,
      run: () => setLimit(2 * found.limit),
    });
  }
  const groups = [...localEntries(query), ["Messages", messages] as const].filter(([, entries]) => entries.length > 0);
  const ids = groups.flatMap(([, entries]) => entries.map(({ id }) => id));
  const searching = Boolean(wanted) && !failure && found?.wanted !== wanted;

  return (
    <Dialog bare title="Search" onClose={closeDialog}>
      <Command
        label="Search sessions, messages, commands and settings"
        shouldFilter={false}
        vimBindings={false}
        loop
        value={ids.includes(chosen) ? chosen : (ids[0] ?? "")}
        onValueChange={setChosen}
        className="flex min-h-0 flex-col"
      >
        <div className="flex items-center gap-2.5 border-b px-4">
          <Search className="text-faint" />
          <Command.Input
            data-autofocus
            value={query}
            onValueChange={(typed) => {
              setQuery(typed);
              setLimit(MESSAGES_AT_FIRST);
            }}
            placeholder="Search sessions, messages, commands and settings"
            className="h-12 min-w-0 flex-1 outline-none"
          />
        </div>
        <Command.List aria-busy={searching} className="max-h-[26rem] scroll-py-8 overflow-y-auto px-1.5">
          {groups.map(([heading, entries]) => (
            <Command.Group
              key={heading}
              heading={<div className="px-2.5 pt-2 pb-1 text-xs text-faint">{heading}</div>}
              className="last:pb-1.5"
            >
              {entries.map((entry) => (
                <Item key={entry.id + entry.label} {...entry} query={wanted} />
              ))}
            </Command.Group>
          ))}
        </Command.List>
        {(failure || groups.length === 0) && (
          <p role="status" className="px-4 py-8 text-center text-sm text-faint">
            {failure?.message ?? (searching ? "Searching…" : "Nothing found. Try fewer or shorter words.")}
          </p>
        )}
      </Command>
    </Dialog>
  );
}

function Item({ id, label, icon: Icon, aside, note, stays, run, query }: Entry & { query: string }) {
  const select = () => {
    if (!stays) closeDialog();
    run();
  };
  return (
    <Command.Item value={id} className="choice" onSelect={select}>
      <Icon className="text-faint" />
      {aside && <AsidePill />}
      <span className="flex-1 truncate">{marked(label, query)}</span>
      <span className="max-w-[30%] shrink-0 truncate text-xs text-faint">{note}</span>
    </Command.Item>
  );
}

function marked(text: string, query: string) {
  const parts: ReactNode[] = [];
  let at = 0;
  for (const [start, end] of findWords(text, query)) {
    parts.push(
      text.slice(at, start),
      <b key={start} className="font-semibold">
        {text.slice(start, end)}
      </b>,
    );
    at = end;
  }
  return [...parts, text.slice(at)];
}
