import { execFileSync } from "node:child_process";
import { setTimeout } from "node:timers/promises";
import type { Display } from "../../harness/display";
import type { Sandbox } from "../../harness/sandbox";
import { type Launch, RealWindow } from "../driver";
import { median, ms, row, times } from "./figures";
import { megabytes, ticks, total } from "./usage";

const STARTS = 7;
const START_MILLIS = 2500;
const SETTLING_MILLIS = 30_000;
const IDLE_MILLIS = 60_000;
const TICKS_A_SECOND = 100;

/** The share of one core that a process and its family use, while nothing is asked of them. */
async function idleCpu(pid: number) {
  const before = total(pid, ticks);
  await setTimeout(IDLE_MILLIS);
  return `${((100 * (total(pid, ticks) - before)) / TICKS_A_SECOND / (IDLE_MILLIS / 1000)).toFixed(2)}%`;
}

/** Start-up and idle cost, against an empty window. The two take turns, so that both meet the same load. */
export async function light(box: Sandbox, display: Display) {
  const run = async (program: Launch["program"], undisturbed: Launch["undisturbed"]) => {
    const window = await RealWindow.open(box, display, { program, undisturbed });
    try {
      const usable = await window.until(`performance.timeOrigin + performance.getEntriesByName("usable")[0].startTime`);
      return usable - window.launchedAt;
    } finally {
      await window.close();
    }
  };

  const starts = { asides: [], empty: [] };
  for (let round = 0; round < STARTS; round++) {
    for (const program of ["empty", "asides"] as const)
      starts[program].push(await run(program, () => setTimeout(START_MILLIS)));
  }
  const [ours, floor] = [median(starts.asides), median(starts.empty)];
  row(
    `Start to a usable composer (median of ${STARTS})`,
    `${ms(ours)}; empty window ${ms(floor)}; ${times(ours, floor)}`,
    "1.3×",
  );

  const idle = async (program: Launch["program"]) => {
    const found = { memory: 0, blinking: "", still: "" };
    await run(program, async (pid) => {
      await setTimeout(SETTLING_MILLIS);
      found.blinking = await idleCpu(pid);
      found.memory = total(pid, megabytes);
      // A click on the window's background takes the caret away.
      execFileSync("xdotool", ["mousemove", "1150", "400", "click", "1"], { env: { ...box.env, ...display.env } });
      found.still = await idleCpu(pid);
    });
    return found;
  };
  const [empty, asides] = [await idle("empty"), await idle("asides")];
  row(
    "Idle memory (PSS), one session open",
    `${asides.memory.toFixed(0)} MB; empty window ${empty.memory.toFixed(0)} MB; ${times(asides.memory, empty.memory)}`,
    "1.3×",
  );
  row("Idle CPU, of one core, with the caret blinking", `${asides.blinking}; empty window ${empty.blinking}`, "1%");
  row("… and with no caret", `${asides.still}; empty window ${empty.still}`, "1%");
}
