import { MessageCircleDashed } from "lucide-react";
import { backend, type chat } from "../../api";
import { shortPath } from "../../state/boot";
import { useReading } from "../../state/reading";
import { rules } from "../../state/rules";
import { showSession, titleOf } from "../../state/sessions";
import { focusComposer } from "../../state/view";
import { IconButton } from "../../ui/Button";
import { moment } from "../../ui/format";
import { Menu, MenuItem, MenuNote } from "../../ui/Menu";
import { SessionMenu } from "./SessionMenu";
import { TopBar } from "./TopBar";

export function SessionHeader({ session, provider }: { session: chat.Session; provider?: chat.Provider }) {
  return (
    <TopBar>
      <div className="flex min-w-0 flex-1 items-baseline gap-2.5">
        <h1 className="truncate text-sm font-medium">{titleOf(session)}</h1>
        <span className="min-w-0 shrink-[9] truncate text-xs text-faint max-sm:hidden">
          {shortPath(session.workingFolder || session.folder)}
          {provider && provider.id !== rules().defaultProvider && ` · ${provider.name}`}
          {session.archived && " · Archived"}
        </span>
      </div>
      <Spend session={session} />
      <Menu trigger={<IconButton label="Asides in this session" icon={MessageCircleDashed} />} refocus={focusComposer}>
        <AsideList sessionId={session.id} />
      </Menu>
      <SessionMenu session={session} />
    </TopBar>
  );
}

function Spend({ session }: { session: chat.Session }) {
  const { spendUsd, asideSpendUsd, context } = session;
  if (spendUsd === 0) return null;
  return (
    <p
      title="What this session has cost, asides included"
      className="flex shrink-0 px-2 text-xs text-faint tabular-nums max-sm:flex-col max-sm:items-end max-sm:leading-4 sm:gap-2"
    >
      <span>
        {session.spendText}
        {context.setup.subscription && " API-equivalent"}
      </span>{" "}
      {asideSpendUsd > 0 && <span className="text-aside-ink">incl. {session.asideSpendText} asides</span>}
    </p>
  );
}

function AsideList({ sessionId }: { sessionId: string }) {
  const { value: hits, failure } = useReading(async () => (await backend.Asides(sessionId)) ?? [], [sessionId]);
  const none = "No asides yet. Start a message with /btw to ask one.";
  return (
    <>
      <MenuNote>{failure?.message ?? (hits?.length === 0 ? none : "Asides in this session")}</MenuNote>
      {hits?.map((hit) => (
        <MenuItem
          key={hit.messageId}
          label={hit.excerpt || "An attachment"}
          detail={moment(hit.createdAt)}
          onSelect={() => showSession(sessionId, hit)}
        />
      ))}
    </>
  );
}
