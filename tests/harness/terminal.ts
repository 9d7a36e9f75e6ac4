import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import type { Sandbox } from "./sandbox";

/** Begins a conversation with the real CLI, outside the app. */
export async function terminal(box: Sandbox, first: string, folder = box.project) {
  const id = randomUUID();
  async function run(how: string, text: string) {
    const running = promisify(execFile)(join(box.bin, "claude"), ["-p", how, id], { cwd: folder, env: box.env });
    running.child.stdin?.end(text);
    await running;
  }
  mkdirSync(folder, { recursive: true });
  await run("--session-id", first);
  const path = join(box.home, ".claude/projects", folder.replace(/[^a-z0-9]/gi, "-"), `${id}.jsonl`);
  return { id, path, say: (text: string) => run("--resume", text) };
}
