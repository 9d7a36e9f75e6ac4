import { setTimeout } from "node:timers/promises";
import type { Display } from "../../harness/display";
import type { Sandbox } from "../../harness/sandbox";
import { type Launch, RealWindow } from "../driver";
import { median, ms, row, times } from "./figures";
import { megabytes, ticks, total } from "./usage";

const STARTS = 7;
const START_MILLIS = 2500;
const SETTLING_MILLIS = 30_000;
const IDLE_MILLIS = 20_000;
const TICKS_A_SECOND = 100;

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
    const found = { memory: 0, cpu: 0 };
    await run(program, async (pid) => {
      await setTimeout(SETTLING_MILLIS);
      const before = total(pid, ticks);
      await setTimeout(IDLE_MILLIS);
      found.cpu = (total(pid, ticks) - before) / TICKS_A_SECOND / (IDLE_MILLIS / 1000);
      found.memory = total(pid, megabytes);
    });
    return found;
  };
  const [empty, asides] = [await idle("empty"), await idle("asides")];
  row(
    "Idle memory (PSS), one session open",
    `${asides.memory.toFixed(0)} MB; empty window ${empty.memory.toFixed(0)} MB; ${times(asides.memory, empty.memory)}`,
    "1.3×",
  );
  row(
    "Idle CPU, of one core",
    `${(100 * asides.cpu).toFixed(2)}%; empty window ${(100 * empty.cpu).toFixed(2)}%`,
    "1%",
  );
}
