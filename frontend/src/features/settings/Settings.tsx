import { Tabs } from "radix-ui";
import { Fragment, useEffect } from "react";
import { useBoot } from "../../state/boot";
import { closeDialog } from "../../state/view";
import { Dialog } from "../../ui/Dialog";
import { SECTIONS } from "./sections";

export function Settings({ target = "" }: { target?: string }) {
  const version = useBoot((boot) => boot.start?.version);
  const first =
    SECTIONS.find(({ id, settings }) => id === target || settings.some(({ id }) => id === target)) ?? SECTIONS[0];
  useEffect(() => document.getElementById(target)?.focus(), [target]);
  return (
    <Dialog wide title="Settings" onClose={closeDialog}>
      <Tabs.Root defaultValue={first.id} orientation="vertical" className="flex h-[30rem] min-h-0 max-sm:flex-col">
        <div className="flex shrink-0 flex-col justify-between p-2 max-sm:border-b sm:w-44 sm:border-r">
          <Tabs.List aria-label="Sections" className="flex gap-px overflow-x-auto sm:flex-col">
            {SECTIONS.map(({ id, title, icon: Icon }) => (
              <Tabs.Trigger
                key={id}
                value={id}
                className="flex h-8 items-center gap-2 rounded-lg px-2.5 text-sm text-muted -outline-offset-2 hover:bg-hover aria-selected:bg-hover aria-selected:text-ink pointer-coarse:h-10"
              >
                <Icon className="max-sm:hidden" />
                {title}
              </Tabs.Trigger>
            ))}
          </Tabs.List>
          <p className="px-2.5 py-1 text-xs text-faint max-sm:hidden">Asides {version}</p>
        </div>
        {SECTIONS.map(({ id, settings }) => (
          <Tabs.Content key={id} value={id} className="min-w-0 flex-1 space-y-4 overflow-y-auto p-5 -outline-offset-2">
            {settings.map((setting) => (
              <Fragment key={setting.id}>
                {setting.heading && (
                  <h3 className="border-b pb-1.5 text-xs font-medium text-faint not-first:pt-4">{setting.heading}</h3>
                )}
                <setting.Control setting={setting} />
              </Fragment>
            ))}
          </Tabs.Content>
        ))}
      </Tabs.Root>
    </Dialog>
  );
}
