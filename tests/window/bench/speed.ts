import type { Display } from "../../harness/display";
import type { Sandbox } from "../../harness/sandbox";
import { RealWindow } from "../driver";
import { median, ms, percentile, row, times } from "./figures";
import { equip, frameGaps } from "./page";
import { startRelay } from "./relay";

interface Scene {
  window: RealWindow;
  box: Sandbox;
  /** The agent's answers in the database, as material for the model to stream. */
  answers: string[];
  sentAt: number[];
}

const OPENINGS = 15;
/** With 24 characters a delta, about 300 tokens a second. */
const PAUSE_MILLIS = 20;

async function opening({ window }: Scene) {
  const open = (number: number) =>
    window.evaluate(
      `bench.time(() => ${window.control(`Session ${number}`)}.click(), () => bench.inSight("End of session ${number}."))`,
    );
  const [short, long] = [[], []];
  for (let round = 0; round < OPENINGS; round++) {
    short.push(await open(2));
    long.push(await open(1));
  }
  const measured = `${ms(median(long))}, at worst ${ms(Math.max(...long))}; ${times(median(long), median(short))} a 50-message one`;
  row(`Open a 50,000-message session (median of ${OPENINGS})`, measured, "150 ms, 1.5×");
}

async function search({ window, answers }: Scene) {
  const words = [...new Set(answers.join(" ").match(/\b[a-z]{4,}\b/g))].slice(0, 40);
  const queries = [
    ...words,
    ...words.slice(20).map((word, index) => `${word} ${words[index]}`),
    "th",
    "re",
    "co",
    "go",
    "接続",
    "再利用",
  ];
  await window.click("Search");
  await window.until(`Boolean(document.querySelector("[role=combobox]"))`);
  const spent: number[] = [];
  for (const query of queries) spent.push(await window.evaluate(`bench.search(${JSON.stringify(query)})`));
  await window.key("Escape");
  row(
    `Search, key to pixels (${queries.length} queries)`,
    `p95 ${ms(percentile(spent, 0.95))}, median ${ms(median(spent))}`,
    "p95 100 ms",
  );
}

/** Starts a session with one finished turn, and shows it. */
async function newSession({ window, box }: Scene, title: string) {
  const { id } = await window.bound("CreateSession", box.project, "claude", {});
  await window.bound("RenameSession", id, title);
  await window.click(title);
  await box.on(`Begin ${title}`, `${title} is ready.`);
  await window.bound("SendMessage", id, `Begin ${title}`, [], 0);
  await window.sees(`${title} is ready.`);
  await window.lacks("Stop");
  return id;
}

async function streaming(scene: Scene) {
  const { window, box, answers, sentAt } = scene;
  const id = await newSession(scene, "Stream");
  let marks = 0;
  // A mark follows each run of three plain words, where it leaves the Markdown's structure alone.
  const text = answers
    .join("\n\n")
    .slice(0, 12_000)
    .replace(/(?: +[a-z]+){3}(?= )/g, (words) => `${words} §${marks++};`);
  await box.on("Stream it", { text, pauseMillis: PAUSE_MILLIS });
  await window.evaluate("bench.watchMarks()");
  await window.bound("SendMessage", id, "Stream it", [], 0);
  const paintedAt = await window.evaluate(
    `bench.time(() => {}, () => bench.marks.length >= ${marks}).then(() => (bench.observer.disconnect(), bench.marks))`,
  );
  const delays = paintedAt.map((at, mark) => at - sentAt[mark]);
  row(
    `Model text to pixels, through the CLI (${marks} marks)`,
    `p95 ${ms(percentile(delays, 0.95))}, median ${ms(median(delays))}`,
    "p95 50 ms",
  );
}

async function typing(scene: Scene) {
  const { window, box, answers } = scene;
  const ids: string[] = [];
  for (const name of ["A", "B", "C", "D"]) ids.push(await newSession(scene, `Busy ${name}`));
  await box.on("Keep going", { text: answers.join("\n\n").slice(0, 40_000), pauseMillis: PAUSE_MILLIS });
  for (const id of ids) await window.bound("SendMessage", id, "Keep going", [], 0);
  await window.until(`document.querySelector("[role=log]").scrollHeight > 2000`);
  await window.click("Message");
  const [x, y] = await window.place(`document.querySelector("[role=log]")`);
  const gaps = await frameGaps(window, async () => {
    await window.type("Typing goes on, at a brisk pace, while four agents write their answers at once.", 120);
    for (const wheel of [4, 5])
      await window.run("xdotool", "mousemove", x, y, "click", "--repeat", 25, "--delay", 80, wheel);
  });
  const busy = (await window.bound("Boot")).sessions.filter(({ status }) => status === "working");
  if (busy.length < ids.length) throw new Error("A stream ended before the measurement did.");
  for (const id of ids) await window.bound("StopTurn", id);
  row(
    `Typing and scrolling while four sessions stream (${gaps.length} frames)`,
    `longest gap ${ms(Math.max(...gaps))}, p99 ${ms(percentile(gaps, 0.99))}`,
    "50 ms",
  );
}

async function large(scene: Scene) {
  const { window, box, answers } = scene;
  const result = await frameGaps(window, async () => {
    await window.click("Large result");
    await window.click("Run cat *.go");
    await window.click("Show all");
    await window.until(`document.querySelector("[aria-label=Output]").scrollHeight > 1e6`);
  });
  row("Open all of a 5 MB tool result", `longest gap ${ms(Math.max(...result))}`, "100 ms");

  const id = await newSession(scene, "Listing");
  const lines = [...answers.join("\n").matchAll(/```go\n(.*?)```/gs)].flatMap(([, code]) => code.split("\n"));
  if (lines.length < 2000) throw new Error("There is too little code to make the listing.");
  await box.on("List it", { text: `\`\`\`go\n${lines.slice(0, 2000).join("\n")}\n\`\`\``, chunk: 1 << 20 });
  const listing = await frameGaps(window, async () => {
    await window.bound("SendMessage", id, "List it", [], 0);
    await window.evaluate(`bench.time(() => {}, () => document.querySelector("pre span[style]"))`);
  });
  row("Receive and colour a 2,000-line code block", `longest gap ${ms(Math.max(...listing))}`, "100 ms");
}

export const SPEEDS = { opening, search, large, streaming, typing };

export async function speed(box: Sandbox, display: Display, measures: ((scene: Scene) => Promise<void>)[]) {
  const relay = await startRelay(box.url);
  const window = await RealWindow.open(box, display, { env: { ANTHROPIC_BASE_URL: relay.url } });
  try {
    await equip(window);
    await window.sees("End of session 1.");
    const answers = await window.evaluate(`go.main.App.Boot()
      .then(({ sessionId }) => go.main.App.Messages(sessionId, 0, 3000, 0))
      .then(({ messages }) => messages.filter(({ role, kind }) => role === "agent" && kind === "text").map(({ text }) => text))`);
    for (const measure of measures) await measure({ window, box, answers, sentAt: relay.sentAt });
  } finally {
    await window.close();
    relay.close();
  }
}
