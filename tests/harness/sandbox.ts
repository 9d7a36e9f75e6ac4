import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { firstLine, program, until } from "./programs";

/** See Reply and Request in tests/model. */
export type Reply = string | Record<string, unknown>;
export interface Request {
  at: string;
  body: string;
  model: string;
  prompt: string;
  round: number;
  ended: boolean;
}

/** See PlanFile in tests/model. */
export const PLAN_FILE = "$PLAN_FILE";

export const call = (name: string, input: object, text = "") => ({ text, tools: [{ name, input }] });

export type Sandbox = Awaited<ReturnType<typeof openSandbox>>;

/** A throw-away user, with the pinned CLI and a scripted model. */
export async function openSandbox() {
  const child = spawn(program("scripted"), { stdio: ["pipe", "pipe", "inherit"] });
  const box: Record<"url" | "root" | "home" | "project" | "data" | "bin", string> & { environ: string[] } = JSON.parse(
    await firstLine(child.stdout),
  );
  const post = (path: string, body = {}) => fetch(box.url + path, { method: "POST", body: JSON.stringify(body) });
  const requests = async (): Promise<Request[]> => (await fetch(`${box.url}/requests`)).json();
  return {
    ...box,
    env: Object.fromEntries(box.environ.map((pair) => pair.split(/=(.*)/s, 2))) as Record<string, string>,
    /** Scripts the model's successive replies to a message that holds the words. */
    on: (match: string, ...replies: Reply[]) =>
      post("/script", {
        match,
        replies: replies.map((reply) => (typeof reply === "string" ? { text: reply } : reply)),
      }),
    release: (gate: string) => post(`/release/${gate}`),
    forgetCache: () => post("/forget"),
    requests,
    /** The requests since the last call, without their bodies. */
    drain: async (): Promise<Request[]> => (await post("/drain")).json(),
    /** The newest request whose last user text holds the words, once there is one. */
    request: (words: string) =>
      until(
        async () => (await requests()).findLast(({ prompt }) => prompt.includes(words)),
        `a request with "${words}"`,
      ),
    /** Writes a file in the project, and returns its path. */
    write(name: string, content: string | Buffer) {
      const path = join(box.project, name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, content);
      return path;
    },
    close: () => Promise.all([once(child, "exit"), child.stdin.end()]),
  };
}

export const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  "base64",
);
