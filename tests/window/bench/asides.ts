import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { Display } from "../../harness/display";
import { REPOSITORY } from "../../harness/programs";
import { openSandbox, type Sandbox } from "../../harness/sandbox";
import { RealWindow } from "../driver";
import { forkOf } from "./cli";
import { median, ms, row, times } from "./figures";

const ROUNDS = 11;
/** A person takes longer than this to type a question. */
const TYPING_MILLIS = 2500;
/** Nothing else runs while a request is on its way. */
const QUIET_MILLIS = 400;

const CASES = [
  { name: "2 turns", turns: 2, mcp: false, target: 4 },
  { name: "300 turns", turns: 300, mcp: false, target: 1.8 },
  { name: "2 turns, slow MCP server", turns: 2, mcp: true, target: 20 },
];

/** Presses Enter, and returns the time just before. The page's own event times can be several milliseconds late. */
const pressEnter = async (window: RealWindow) =>
  Number(await window.run("xdotool", "exec", "--sync", "--args", 2, "date", "+%s%3N", "key", "Return"));

/** How long after a moment the first request since the last drain reached the model. */
const arrival = async (box: Sandbox, since: number) => Date.parse((await box.drain())[0].at) - since;

async function converse(window: RealWindow, box: Sandbox, turns: number) {
  const { sessionId } = await window.bound("Boot");
  const session = `go.main.App.Boot().then(({ sessions: [session] }) => session.status === "idle" && session)`;
  const prose = readFileSync(join(REPOSITORY, "frontend", "package-lock.json"), "utf8").replace(/\s+/g, " ");
  for (let turn = 0; turn < turns; turn++) {
    await window.bound("SendMessage", sessionId, `Turn ${turn}: ${prose.substr((turn * 977) % 50_000, 2600)}`, [], 0);
    await window.until(session);
    await box.drain();
  }
  return window.until(session);
}

async function measure(display: Display, { name, turns, mcp, target }: (typeof CASES)[number]) {
  const box = await openSandbox();
  const slow = { command: process.execPath, args: [join(import.meta.dirname, "slow-mcp.mjs")] };
  if (mcp) writeFileSync(join(box.home, ".claude.json"), JSON.stringify({ mcpServers: { slow } }));
  const window = await RealWindow.open(box, display, { args: [box.project] });
  try {
    await window.click("Trust folder");
    await window.lacks("Trust folder");
    const { id, conversationId, context } = await converse(window, box, turns);
    const running = forkOf(box, conversationId);
    await running.say("Get ready.");
    await window.click("Session options");
    await window.click("Aside Mode");
    await window.has("Back to main chat");

    const [ours, onSend, builtIn, crossing]: number[][] = [[], [], [], []];
    for (let round = 0; round < ROUNDS; round++) {
      await window.type(`Why ${round}?`);
      await setTimeout(TYPING_MILLIS);
      await box.drain();
      const enter = await pressEnter(window);
      await setTimeout(QUIET_MILLIS + TYPING_MILLIS);
      ours.push(await arrival(box, enter));
      crossing.push((await window.bound("Asides", id))[0].createdAt - enter);

      let start = Date.now();
      const fork = forkOf(box, conversationId);
      await fork.say(`Why ${round}?`);
      onSend.push(await arrival(box, start));
      await fork.close();

      await setTimeout(QUIET_MILLIS);
      start = Date.now();
      await running.sideQuestion(`Why ${round}?`);
      builtIn.push(await arrival(box, start));
    }
    await running.close();
    const [a, b, c] = [ours, onSend, builtIn].map(median);
    row(
      `Enter to the model: ${name}, ${Math.round(context.sent / 1000)}k tokens`,
      `${ms(a)}; spawned on Send ${ms(b)} (${times(b, a)}); side_question ${ms(c)}`,
      `${target}×`,
    );
    row("… of which Enter to the backend's row", ms(median(crossing)), "");
  } finally {
    await window.close();
    await box.close();
  }
}

/** Times an aside beside a fork spawned on Send and the CLI's own side question, which have no window to cross. */
export async function asides(display: Display) {
  for (const each of CASES) await measure(display, each);
}
