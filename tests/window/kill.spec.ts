// KILLS sets the number of rounds, and SEED their moments.
import { execFileSync } from "node:child_process";
import { createHash, randomUUID } from "node:crypto";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect } from "@playwright/test";
import { test } from "../harness/fixtures";
import { end, program, until } from "../harness/programs";
import { call, type Sandbox } from "../harness/sandbox";
import { RealWindow } from "./driver";

const KILLS = Number(process.env.KILLS ?? 6);
const SEED = process.env.SEED ?? "1";
const IMPORTED_TURNS = 6000;

interface Row {
  id: string;
  text: string;
  state: string;
  role: string;
  turnId: string;
  sidechainGroupId: string;
}

const draw = (round: number, what: string) =>
  createHash("sha256").update(`${SEED} ${round} ${what}`).digest().readUInt32BE() / 2 ** 32;

/** The command lines of all that runs as the sandbox's user. */
const survivors = (box: Sandbox) =>
  readdirSync("/proc").flatMap((pid) => {
    try {
      const ours = readFileSync(`/proc/${pid}/environ`, "utf8").split("\0").includes(`HOME=${box.home}`);
      return ours ? [readFileSync(`/proc/${pid}/cmdline`, "utf8")] : [];
    } catch {
      return [];
    }
  });

/** Has the CLI write one exchange, and returns a maker of long transcripts in its format. */
function transcripts(box: Sandbox) {
  const first = randomUUID();
  execFileSync(join(box.bin, "claude"), ["-p", "--session-id", first, "From a terminal"], {
    cwd: box.project,
    env: box.env,
  });
  const projects = join(box.home, ".claude", "projects");
  const folder = join(projects, readdirSync(projects)[0]);
  const records = readFileSync(join(folder, `${first}.jsonl`), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const exchange = ["user", "assistant"].map((type) => records.find((record) => record.type === type));
  return () => {
    const sessionId = randomUUID();
    let parentUuid: string | null = null;
    const lines = Array.from({ length: 2 * IMPORTED_TURNS }, (_, n) => {
      const message = { ...exchange[n % 2].message, id: `m${n}`, content: [{ type: "text", text: `Line ${n}` }] };
      const record = { ...exchange[n % 2], sessionId, parentUuid, uuid: randomUUID(), message };
      parentUuid = record.uuid;
      return `${JSON.stringify(record)}\n`;
    });
    const path = join(folder, `${sessionId}.jsonl`);
    writeFileSync(path, lines.join(""));
    return { id: sessionId, path };
  };
}

const rowsOf = async (window: RealWindow, sessionId: string): Promise<Row[]> =>
  (await window.bound("Messages", sessionId, 0, 100_000, 0)).messages;

async function newSession(window: RealWindow, box: Sandbox) {
  const { id } = await window.bound("CreateSession", box.project, "claude", { permissionMode: "acceptEdits" });
  await window.bound("TrustFolder", id);
  await window.bound("SendMessage", id, "Hello", [], 0);
  await window.until(
    `go.main.App.Boot().then(({ sessions }) => sessions.every((session) => session.status === "idle"))`,
  );
  return id as string;
}

test("a killed app loses nothing that it acknowledged, and leaves nothing running", async ({ box, display }) => {
  test.setTimeout(60_000 + KILLS * 30_000);
  const words = Array.from({ length: 600 }, (_, n) => `word${n}`).join(" ");
  await box.on("main job", call("Bash", { command: "sleep 603", run_in_background: true }), {
    text: words,
    pauseMillis: 15,
  });
  await box.on("side job", call("Bash", { command: "sleep 0.3" }), { text: words, pauseMillis: 15 });
  const newTranscript = transcripts(box);
  const tally = { acknowledged: 0, streaming: 0, interrupted: 0, importsKept: 0, importsDropped: 0, slowestSweep: 0 };

  let window = await RealWindow.open(box, display);
  try {
    let sessionId = "";
    for (let round = 0; round < KILLS; round++) {
      if (round % 5 === 0) sessionId = await newSession(window, box);
      const transcript = draw(round, "import") < 0.4 ? newTranscript() : undefined;
      const acknowledged: string[] = [];
      const seen: { at: number; rows: Row[] }[] = [];
      const doomed = window;
      let alive = true;
      // Calls to a killed window never return, so none of these is awaited.
      const after = (what: string, work: () => Promise<unknown>) =>
        void setTimeout(draw(round, what) * 900)
          .then(() => alive && work())
          .catch(() => {});
      for (const text of [`main job ${round}`, `queued ${round}`])
        after(text, () => doomed.bound("SendMessage", sessionId, text, [], 0).then(() => acknowledged.push(text)));
      after("aside", () => doomed.bound("SendAside", { sessionId, text: `side job ${round}` }));
      after("intent", () => doomed.bound("IntendAside", sessionId, true));
      if (transcript) after("import at", () => doomed.bound("ImportConversation", transcript.id));
      after("watch", async () => {
        for (; alive; await setTimeout(100)) seen.push({ rows: await rowsOf(doomed, sessionId), at: Date.now() });
      });

      await setTimeout(draw(round, "kill") * 3000);
      alive = false;
      const killedAt = Date.now();
      await end(doomed.process, "SIGKILL");
      await until(() => survivors(box).length === 0, "every process to end", 5000).catch(() =>
        expect(survivors(box), `round ${round}`).toEqual([]),
      );
      tally.slowestSweep = Math.max(tally.slowestSweep, Date.now() - killedAt);
      await doomed.close();
      expect(execFileSync(program("asides"), ["doctor"], { env: box.env }).toString()).toContain("asides.db is whole");

      window = await RealWindow.open(box, display);
      const rows = await rowsOf(window, sessionId);
      const queue: Row[] = await window.bound("Queue", sessionId);
      const texts = [...rows, ...queue].map(({ text }) => text);
      for (const text of acknowledged) expect(texts.filter((each) => each === text)).toHaveLength(1);
      for (const { id } of seen.at(-1)?.rows ?? []) expect(rows.map((row) => row.id)).toContain(id);
      for (const early of seen.findLast(({ at }) => at < killedAt - 1000)?.rows ?? []) {
        expect(rows.find(({ id }) => id === early.id)?.text.slice(0, early.text.length)).toBe(early.text);
        tally.streaming += Number(early.state === "running" && early.role === "agent" && early.text !== "");
      }
      expect(rows.filter(({ state }) => state === "running")).toEqual([]);
      const job = rows.find(({ text }) => text === `main job ${round}`);
      const ending = rows.findLast(({ turnId }) => turnId === job?.turnId);
      if (job && ending?.text !== words) expect(ending?.state, JSON.stringify(rows.slice(-6))).toBe("interrupted");
      tally.interrupted += Number(ending?.state === "interrupted");
      tally.acknowledged += acknowledged.length;
      for (const { id } of queue) await window.bound("CancelQueued", sessionId, id);

      if (!transcript) continue;
      const { sessions } = await window.bound("Boot");
      const imported = sessions.find((each: { conversationId: string }) => each.conversationId === transcript.id);
      tally[imported ? "importsKept" : "importsDropped"]++;
      if (imported) {
        const count = `go.main.App.Messages("${imported.id}", 0, 100000, 0).then(({ messages }) => messages.length)`;
        expect(await window.evaluate(count)).toBe(2 * IMPORTED_TURNS);
        await window.bound("DeleteSession", imported.id);
      }
      rmSync(transcript.path);
      await box.drain();
    }
  } finally {
    await window.close();
  }
  console.log(`${KILLS} kills with seed ${SEED}:`, tally);
  // Every check above passes in a run that stored nothing.
  expect(tally.acknowledged).toBeGreaterThan(0);
});
