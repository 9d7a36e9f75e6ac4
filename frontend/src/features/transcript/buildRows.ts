import type { chat } from "../../api";
import { isStep } from "../../state/steps";

/** A main-thread message, with the rows that its subagent wrote. */
export interface Branch {
  message: chat.Message;
  nested: Branch[];
}

export interface Aside {
  id: string;
  question: chat.Message;
  /** Its tool calls. */
  steps: chat.Message[];
  /** The answer, and any word from the app. */
  replies: chat.Message[];
  /** A later turn has begun. */
  passed: boolean;
}

export type Row = { key: string } & (
  | { kind: "message"; branch: Branch }
  /** Adjacent open asides share a rail. Its first row has the header, which folds them all. */
  | { kind: "aside"; aside: Aside; rail?: Aside[] }
  | { kind: "folded"; asides: Aside[] }
  /** The end of the main thread, where its progress is shown. */
  | { kind: "progress" }
);

export interface Folding {
  hideByDefault: boolean;
  opened: Record<string, boolean>;
  /** The main thread goes on beyond these messages. */
  hasNewer: boolean;
}

/** Names the user's choice to open or fold an aside. A later turn changes the name, and so voids the choice. */
export const foldKey = (id: string, passed: boolean) => `${id} ${passed ? "passed" : "latest"}`;

export const awaitsApproval = ({ steps }: Aside) => steps.some(isAsking);

/** Lays out messages, which are in order. An aside asked during a turn follows that turn, and a later turn folds it. */
export function buildRows(messages: chat.Message[], folding: Folding): Row[] {
  const rows: Row[] = [];
  const branches = new Map<string, Branch>();
  const asides = new Map<string, Aside>();
  let waiting: Aside[] = [];
  let turn: string | undefined;

  for (const message of messages) {
    if (message.removed) continue;
    const { id, sidechainGroupId: group } = message;
    if (group && message.role === "operator") {
      const aside = { id: group, question: message, steps: [], replies: [], passed: false };
      asides.set(group, aside);
      waiting.push(aside);
    } else if (isStep(message)) {
      asides.get(group)?.steps.push(message);
    } else if (group) {
      asides.get(group)?.replies.push(message);
    } else {
      const branch = { message, nested: [] };
      const parent = branches.get(message.parentId);
      branches.set(id, branch);
      if (parent) {
        parent.nested.push(branch);
        continue;
      }
      if (beginsTurn(message, turn)) {
        rows.push(...asideRows(waiting, true, folding));
        waiting = [];
      }
      turn = message.turnId || turn;
      rows.push({ kind: "message", key: id, branch });
    }
  }
  if (!folding.hasNewer) rows.push({ kind: "progress", key: "progress" });
  return [...rows, ...asideRows(waiting, folding.hasNewer, folding)];
}

function beginsTurn({ role, turnId }: chat.Message, turn: string | undefined) {
  if (role === "operator") return true;
  return turn !== undefined && turnId !== "" && turnId !== turn;
}

function asideRows(asides: Aside[], passed: boolean, { hideByDefault, opened }: Folding): Row[] {
  const rows: Row[] = [];
  let run: { open: boolean; asides: Aside[] } | undefined;
  for (const aside of asides) {
    aside.passed = passed;
    const open = awaitsApproval(aside) || (opened[foldKey(aside.id, passed)] ?? !(passed || hideByDefault));
    if (run?.open === open) {
      run.asides.push(aside);
      if (open) rows.push({ kind: "aside", key: aside.id, aside });
    } else {
      run = { open, asides: [aside] };
      rows.push(
        open
          ? { kind: "aside", key: aside.id, aside, rail: run.asides }
          : { kind: "folded", key: aside.id, asides: run.asides },
      );
    }
  }
  return rows;
}

/** Whether a message of a branch, at any depth, passes a test. */
export const holds = (branch: Branch, test: (message: chat.Message) => boolean): boolean =>
  test(branch.message) || branch.nested.some((child) => holds(child, test));

export const isAsking = (message: chat.Message) => Boolean(message.tool?.prompt);
