import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { end } from "../../harness/programs";
import type { Sandbox } from "../../harness/sandbox";

const PROTOCOL = "-p --verbose --input-format stream-json --output-format stream-json --include-partial-messages";

/** A bare fork of a conversation, with no app around it. */
export function forkOf(box: Sandbox, conversationId: string) {
  const args = [...PROTOCOL.split(" "), "--resume", conversationId, "--fork-session", "--no-session-persistence"];
  const child = spawn(join(box.bin, "claude"), args, {
    cwd: box.project,
    env: box.env,
    stdio: ["pipe", "pipe", "inherit"],
  });
  const heard = new EventEmitter();
  createInterface(child.stdout).on("line", (line) => heard.emit(JSON.parse(line).type));
  const exchange = (message: object, reply: string) => {
    child.stdin.write(`${JSON.stringify(message)}\n`);
    return once(heard, reply, { signal: AbortSignal.timeout(60_000) });
  };
  return {
    say: (content: string) => exchange({ type: "user", message: { role: "user", content } }, "result"),
    /** What the CLI's /btw does: a question without tools, inside the running process. */
    sideQuestion: (question: string) =>
      exchange(
        { type: "control_request", request_id: question, request: { subtype: "side_question", question } },
        "control_response",
      ),
    close: () => end(child),
  };
}
