import { structuredPatch } from "diff";
import type { chat } from "../../../api";

const GIVE_UP_MILLIS = 40;

const linesOf = (text: string) => (text ? text.replace(/\n$/, "").split("\n") : []);

/** The lines of a unified diff, each beginning with +, - or a space; one beginning with @ heads a hunk. */
export function diffLines({ old = "", new: now = "", patch }: chat.Edit): string[] {
  if (patch) {
    const lines = linesOf(patch);
    const body = lines.slice(
      Math.max(
        0,
        lines.findIndex((line) => line.startsWith("@@")),
      ),
    );
    return body.filter((line) => !line.startsWith("\\")).map((line) => line.replace(/^@@ \S+ \+(\d+).*/, "@Line $1"));
  }
  const ended = (text: string) => text.replace(/([^\n])$/, "$1\n");
  const options = { context: 3, timeout: GIVE_UP_MILLIS };
  const hunks = old && now ? structuredPatch("", "", ended(old), ended(now), "", "", options)?.hunks : undefined;
  // All of the old and then all of the new is also a true diff, if not the shortest.
  if (!hunks) return [...linesOf(old).map((line) => `-${line}`), ...linesOf(now).map((line) => `+${line}`)];
  return hunks.flatMap(({ lines }, index) => (index ? ["@", ...lines] : lines));
}
