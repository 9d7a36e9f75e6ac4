import { type ChildProcess, execFileSync } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { setTimeout } from "node:timers/promises";

export const REPOSITORY = join(import.meta.dirname, "..", "..");

const PRODUCTION = ["-tags", "desktop,production,webkit2_41", "-ldflags", "-s -w"];

const PROGRAMS = {
  asides: [...PRODUCTION, "."],
  /** Also serves its page to a browser. */
  "asides-dev": ["-tags", "dev,webkit2_41", "-ldflags", "-s -w", "."],
  scripted: ["./tests/cmd/scripted"],
  seed: ["./tests/window/seed"],
  forge: ["./tests/window/forge"],
  drag: ["./tests/window/drag"],
  empty: [...PRODUCTION, "./tests/window/empty"],
};

const built = new Set<string>();

/** Builds a program, once a run, and returns its path. The app embeds frontend/dist as it stands. */
export function program(name: keyof typeof PROGRAMS) {
  const path = join(REPOSITORY, ".tools", "test", name);
  if (!built.has(name))
    execFileSync("go", ["build", "-o", path, ...PROGRAMS[name]], { cwd: REPOSITORY, stdio: "inherit" });
  built.add(name);
  return path;
}

export async function firstLine(output: Readable) {
  for await (const line of createInterface(output)) return line;
  throw new Error("The program ended without a word.");
}

export async function end(child: ChildProcess, signal: NodeJS.Signals = "SIGTERM") {
  if (child.exitCode === null && child.signalCode === null)
    await Promise.all([once(child, "exit"), child.kill(signal)]);
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Tries until the result is truthy, for what gives no event to wait on, such as a port opening. */
export async function until<T>(attempt: () => T | Promise<T>, what: string, millis = 30_000) {
  const deadline = Date.now() + millis;
  for (let cause: unknown; ; await setTimeout(20)) {
    try {
      const result = await attempt();
      if (result) return result;
    } catch (error) {
      cause = error;
    }
    if (Date.now() > deadline) throw new Error(`Timed out waiting for ${what}`, { cause });
  }
}
