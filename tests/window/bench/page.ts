import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { RealWindow } from "../driver";

/** Gives the page its `bench` object. */
export const equip = (window: RealWindow) =>
  window.evaluate(`(() => {\n${readFileSync(join(import.meta.dirname, "stopwatch.js"), "utf8")}})()`);

/** The gaps between the frames that are painted during some work. */
export async function frameGaps(window: RealWindow, work: () => Promise<unknown>): Promise<number[]> {
  await window.evaluate("bench.watchFrames()");
  await work();
  return window.evaluate("bench.frameGaps()");
}
