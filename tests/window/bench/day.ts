import { setTimeout } from "node:timers/promises";
import type { Display } from "../../harness/display";
import { call, openSandbox } from "../../harness/sandbox";
import { RealWindow } from "../driver";
import { row } from "./figures";
import { megabytes, openFiles, total } from "./usage";

const TURNS = 2000;
const SAMPLE_EVERY = 400;
const SETTLING_MILLIS = 15_000;

/** Memory over 2,000 turns and 500 asides in the session on screen, which is compacted every 200 turns. */
export async function day(display: Display) {
  const box = await openSandbox();
  await box.on("Turn", call("Bash", { command: "ls -la" }, "Let me look."), "It is **empty**:\n\n```sh\nls -la\n```");
  const window = await RealWindow.open(box, display, { args: [box.project] });
  try {
    await window.click("Trust folder");
    await window.lacks("Trust folder");
    const { sessionId } = await window.bound("Boot");
    const turn = (text: string) =>
      window.evaluate(`new Promise((resolve, reject) => {
        const stop = runtime.EventsOn("session:changed", ({ session }) => session.status === "idle" && resolve(stop()));
        go.main.App.SendMessage("${sessionId}", "${text}", [], 0).catch(reject);
      }).then(() => void console.clear())`);
    const ask = (text: string) =>
      window.evaluate(`new Promise((resolve, reject) => {
        runtime.EventsOnce("session:aside-ended", ({ failure }) => (failure ? reject(failure.message) : resolve()));
        go.main.App.SendAside(${JSON.stringify({ sessionId, text })}).catch(reject);
      })`);
    const pid = window.process.pid ?? 0;
    const samples: Record<string, number[]> = { "MB in all": [], "MB in the Go process": [], "open files": [] };
    for (let number = 1; number <= TURNS; number++) {
      await turn(`Turn ${number}`);
      if (number % 4 === 0) await ask(`Why ${number}?`);
      if (number % 200 === 0) await turn("/compact");
      if (number % 10 === 0) await box.drain();
      if (number % SAMPLE_EVERY > 0) continue;
      await setTimeout(SETTLING_MILLIS);
      const now = [total(pid, megabytes), megabytes(pid), openFiles(pid)];
      for (const [index, values] of Object.values(samples).entries()) values.push(Math.round(now[index]));
    }
    const measured = Object.entries(samples).map(([unit, values]) => `${values.join(", ")} ${unit}`);
    row(`Memory over 2,000 turns and 500 asides, every ${SAMPLE_EVERY} turns`, measured.join("; "), "flat");
  } finally {
    await window.close();
    await box.close();
  }
}
