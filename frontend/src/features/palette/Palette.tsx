import { Command } from "cmdk";
import { type LucideIcon, MessageSquare, Search, SlidersHorizontal, TextSearch } from "lucide-react";
import { type ReactNode, useState } from "react";
import { backend } from "../../api";
import { useReading } from "../../state/reading";
import { newestFirst, showSession, titleOf, useSessions } from "../../state/sessions";
import { closeDialog, openSettings } from "../../state/view";
import { Dialog } from "../../ui/Dialog";
import { baseName } from "../../ui/format";
import { AsidePill, Keys } from "../../ui/marks";
import { SECTIONS } from "../settings/sections";
import { chord, commands } from "./commands";

const MOST_SESSIONS = 6;

interface Entry {
  id: string;
  label: string;
  icon: LucideIcon;
  aside?: boolean;
  note?: ReactNode;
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
  const wanted = query.trim();
  const { value: found, failure } = useReading(
    () => (wanted ? backend.Search(wanted).then((hits) => ({ wanted, hits: hits ?? [] })) : undefined),
    [wanted],
  );
  const messages = (found?.hits ?? []).map((hit): Entry => {
    const session = useSessions.getState().byId[hit.sessionId];
    return {
      id: hit.messageId,
      label: hit.excerpt,
      icon: TextSearch,
      aside: Boolean(hit.sidechainGroupId),
      note: session && titleOf(session),
      run: () => showSession(hit.sessionId, hit),
    };
  });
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
            onValueChange={setQuery}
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
                <Item key={entry.id} {...entry} query={wanted} />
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

function Item({ id, label, icon: Icon, aside, note, run, query }: Entry & { query: string }) {
  const select = () => {
    closeDialog();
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
  if (!query) return text;
  const words = query.replace(/[.*+?^${}()|[\]\\]/g, "\\$&").split(/\s+/);
  return text.split(new RegExp(`(${words.join("|")})`, "i")).map((part, index) =>
    index % 2 ? (
      <b key={index} className="font-semibold">
        {part}
      </b>
    ) : (
      part
    ),
  );
}
