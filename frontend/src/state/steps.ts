import type { chat } from "../api";

/** A tool call of an aside. It is shown with its aside, and has no place of its own in the session. */
export const isStep = ({ sidechainGroupId, kind }: chat.Message) => Boolean(sidechainGroupId) && kind === "tool";
