import { create } from "zustand";
import { backend, type chat, failureOf } from "../api";
import { merge, type Span, within } from "./span";
import { isStep } from "./steps";
import { report } from "./toasts";

export type Place = Pick<chat.Hit, "messageId" | "seq" | "sidechainGroupId"> & {
  /** The search that found it, whose words are marked. */
  query?: string;
};

/** Only the session on screen is held, and only a part of it, so neither length nor number matters. */
interface Transcript {
  sessionId: string;
  /** Counts the openings, so that the answer to an earlier one is ignored. */
  opening: number;
  messages: chat.Message[];
  /** Null until the first page has come. */
  span: Span | null;
  problem: string;
  /** The message to start at. Without one the view starts at the end. */
  target?: Place;
  /** Whether the last change was at the start of the list, where it must not move what is on screen. */
  shifted: boolean;
  /** What the user has opened or folded by hand. It lasts until the session is left. */
  opened: Record<string, boolean>;
  /** Counts the requests to go to the end. */
  follows: number;
}

const PAGE = 60;
const MOST_HELD = 8 * PAGE;

export const useTranscript = create<Transcript>(() => ({
  sessionId: "",
  opening: 0,
  messages: [],
  span: null,
  problem: "",
  shifted: false,
  opened: {},
  follows: 0,
}));

const { getState: get, setState: set } = useTranscript;

const removedAsides = new Set<string>();
const arrivals = new Map<string, chat.Message>();

function mergeRows(arrived: chat.Message[], change?: Partial<Transcript>) {
  const { messages, sessionId } = get();
  const wanted = (message: chat.Message) =>
    message.sessionId === sessionId && !removedAsides.has(message.sidechainGroupId);
  set({ messages: merge(messages, arrived).filter(wanted), shifted: false, ...change });
}

/** Rows are taken in once a frame, however fast they come. */
export function receiveMessage({ message }: chat.Event) {
  if (message?.sessionId !== get().sessionId) return;
  if (arrivals.size === 0) {
    requestAnimationFrame(() => {
      const arrived = [...arrivals.values()];
      arrivals.clear();
      mergeRows(arrived);
    });
  }
  if (message.revision > (arrivals.get(message.id)?.revision ?? 0)) arrivals.set(message.id, message);
}

export function removeAside({ sidechainGroupId }: chat.Event) {
  if (sidechainGroupId) removedAsides.add(sidechainGroupId);
  mergeRows([]);
}

export async function openTranscript(sessionId: string, target?: Place) {
  const opening = get().opening + 1;
  const opened = sessionId === get().sessionId ? get().opened : {};
  set({ sessionId, opening, target, opened, messages: [], span: null, problem: "" });
  if (!sessionId) return;
  try {
    const { messages, ...span } = await backend.Messages(sessionId, target?.seq ?? 0, PAGE, target ? PAGE : 0);
    if (opening === get().opening) mergeRows(messages ?? [], { span });
  } catch (error) {
    if (opening === get().opening) set({ problem: failureOf(error).message });
  }
}

let extending = false;

/** Reads the next page in a direction, if there is one. */
export async function extend(direction: "older" | "newer") {
  const { sessionId, span } = get();
  const older = direction === "older";
  if (extending || !span || !(older ? span.hasOlder : span.hasNewer)) return;
  extending = true;
  const reading = older
    ? backend.Messages(sessionId, span.first, PAGE, 0)
    : backend.Messages(sessionId, span.last + 1, 0, PAGE);
  const page = await reading.catch(report);
  extending = false;
  if (!page || span !== get().span) return;
  const edge = older ? { first: page.first, hasOlder: page.hasOlder } : { last: page.last, hasNewer: page.hasNewer };
  mergeRows(page.messages ?? [], { span: { ...span, ...edge }, shifted: older });
}

/** Lets go of old rows. It is for when the view is at the end, far from them. */
export function trim() {
  const { messages, span } = get();
  if (!span || messages.length <= MOST_HELD) return;
  // A subagent's rows take no room on screen, so they do not count towards what is kept.
  const first = messages.filter((message) => !message.parentId && !isStep(message)).at(-MOST_HELD / 2)?.seq;
  if (!first || first <= span.first) return;
  const kept = { ...span, first, hasOlder: true };
  set({ messages: within(messages, kept), span: kept, shifted: true });
}

export function goToEnd(sessionId: string) {
  const { span, follows } = get();
  if (sessionId !== get().sessionId) return;
  if (span?.hasNewer) openTranscript(sessionId);
  else set({ follows: follows + 1 });
}

export function setOpened(keys: string[], open: boolean) {
  set({ opened: { ...get().opened, ...Object.fromEntries(keys.map((key) => [key, open])) }, shifted: false });
}

/** Goes to what the main thread is waiting for, which asides may have pushed out of sight. */
export function showPrompt() {
  const { sessionId, messages } = get();
  const asking = messages.find((message) => message.tool?.prompt && !isStep(message));
  openTranscript(sessionId, asking && { messageId: asking.id, seq: asking.seq, sidechainGroupId: "" });
}
