import clsx from "clsx";
import { ArrowUp, CalendarClock, ChevronUp, MessageCircleDashed } from "lucide-react";
import { useEffect, useRef } from "react";
import type { chat } from "../../api";
import { submitDraft } from "../../state/destructive";
import { sendDraft } from "../../state/send";
import { isBlank, isSideQuestion } from "../../state/unsent";
import { focusComposer, openDialog } from "../../state/view";
import { IconButton } from "../../ui/Button";
import { Menu, MenuItem } from "../../ui/Menu";
import { Price } from "./Price";

const HOLD_MILLIS = 400;

interface Props {
  session: chat.Session;
  draft: chat.Draft;
  open: boolean;
  onOpenChange: (open: boolean) => void;
}

/** A click sends. Holding it, its arrow keys and the chevron beside it open the other ways to send. */
export function SendButton({ session, draft, open, onOpenChange }: Props) {
  const press = useRef({ timer: 0, held: false });
  const release = () => clearTimeout(press.current.timer);
  useEffect(() => () => clearTimeout(press.current.timer), []);
  const hold = () => {
    press.current.held = true;
    onOpenChange(true);
  };

  const side = isSideQuestion(draft);
  const blank = isBlank(draft);
  const tone = side ? "aside" : "primary";
  const later = () => openDialog({ name: "schedule", choose: (dueAt) => submitDraft(session.id, dueAt) });
  return (
    <div className="flex">
      <IconButton
        label="Send"
        title="Send. Hold for more ways to send."
        icon={ArrowUp}
        tone={tone}
        className="touch-none! rounded-r-none *:stroke-[2.25]"
        onPointerDown={({ button }) => {
          release();
          press.current = { held: false, timer: button === 0 ? window.setTimeout(hold, HOLD_MILLIS) : 0 };
        }}
        onPointerUp={release}
        onPointerLeave={release}
        onPointerCancel={release}
        // The focus stays in the box, or in the menu that the hold has opened.
        onMouseDown={(event) => event.preventDefault()}
        onContextMenu={(event) => {
          event.preventDefault();
          hold();
        }}
        onKeyDown={({ key }) => {
          press.current.held = false;
          if (key === "ArrowUp" || key === "ArrowDown") onOpenChange(true);
        }}
        onClick={({ detail }) => {
          if (press.current.held && detail > 0) return;
          focusComposer();
          submitDraft(session.id);
        }}
      />
      <Menu
        side="top"
        open={open}
        onOpenChange={onOpenChange}
        refocus={focusComposer}
        trigger={
          <IconButton
            label="More ways to send"
            icon={ChevronUp}
            tone={tone}
            className={clsx(
              "w-6! rounded-l-none border-l *:size-3",
              side ? "border-on-aside/20" : "border-on-accent/25",
            )}
          />
        }
      >
        <MenuItem
          label="Send as aside"
          icon={MessageCircleDashed}
          detail={<Price session={session} draft={draft} />}
          disabled={blank}
          onSelect={() => sendDraft(session.id, { asAside: true })}
        />
        <MenuItem
          label="Send Later"
          icon={CalendarClock}
          detail={side ? "For main messages only" : "Choose a time"}
          disabled={blank || side}
          onSelect={later}
        />
      </Menu>
    </div>
  );
}
