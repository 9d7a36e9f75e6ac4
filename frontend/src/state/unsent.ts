import type { chat } from "../api";

const BTW = /^\s*\/btw(\s+|$)/i;

export const isBtw = (text: string) => BTW.test(text);
export const withoutBtw = (text: string) => text.replace(BTW, "");

export const isSideQuestion = (unsent: chat.Unsent) => unsent.asideMode || isBtw(unsent.text);
export const isBlank = (unsent: chat.Unsent) => !unsent.text.trim() && unsent.attachments.length === 0;
export const idsOf = (attachments?: chat.Attachment[]) => attachments?.map(({ id }) => id) ?? [];

export const EMPTY_DRAFT: chat.Draft = { text: "", attachments: [], asideMode: false, shelf: [] };

export const unsentOf = ({ text, attachments, asideMode }: chat.Unsent): chat.Unsent => ({
  text,
  attachments: attachments ?? [],
  asideMode,
});

/** Whether the user has turned aside mode on, and so wants it to last. */
const staysAside = (draft: chat.Draft) => draft.asideMode && !draft.once;

export const cleared = (draft: chat.Draft): chat.Draft => ({
  ...draft,
  text: "",
  attachments: [],
  asideMode: staysAside(draft),
  once: undefined,
});

/** Puts a message in the composer. If that turns aside mode on, it does so for this message alone. */
function holding(draft: chat.Draft, unsent: chat.Unsent): chat.Draft {
  const once = unsent.asideMode && !staysAside(draft);
  return { ...draft, ...unsent, once: once || undefined };
}

/**
 * Takes back a message that could not be sent, in its own mode. Newer typing stays where it is, and aside
 * mode is never turned off under the hands of someone about to type a side question.
 */
export function restored(draft: chat.Draft, unsent: chat.Unsent): chat.Draft {
  const room = isBlank(draft) && (!draft.asideMode || isSideQuestion(unsent));
  return room ? holding(draft, unsent) : { ...draft, shelf: [...draft.shelf, unsent] };
}

/** Undoes `restored`, for a message that is going after all. What the user has since edited is left alone. */
export function withdrawn(draft: chat.Draft, unsent: chat.Unsent): chat.Draft {
  const same = (other: chat.Unsent) =>
    other.text === unsent.text && idsOf(other.attachments).join() === idsOf(unsent.attachments).join();
  return same(draft) ? cleared(draft) : { ...draft, shelf: draft.shelf.filter((other) => !same(other)) };
}

/** Puts a message in the composer, and what the composer held on the shelf. */
export function swapped(draft: chat.Draft, unsent: chat.Unsent): chat.Draft {
  const shelf = draft.shelf.filter((other) => other !== unsent);
  return { ...holding(draft, unsent), shelf: isBlank(draft) ? shelf : [...shelf, unsentOf(draft)] };
}

/** Adds a quotation. Text that was meant for the other destination is shelved, never sent along. */
export function quoted(draft: chat.Draft, passage: string, asideMode: boolean): chat.Draft {
  const text = `${passage.trim().replace(/^/gm, "> ")}\n\n`;
  if (isBlank(draft) || isSideQuestion(draft) !== asideMode)
    return swapped(draft, { text, attachments: [], asideMode });
  return { ...draft, text: `${draft.text.trimEnd()}\n\n${text}`.trimStart() };
}
