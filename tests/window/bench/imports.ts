import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Display } from "../../harness/display";
import { program } from "../../harness/programs";
import { call, openSandbox, type Sandbox } from "../../harness/sandbox";
import { terminal } from "../../harness/terminal";
import { RealWindow } from "../driver";
import { ms, row } from "./figures";
import { equip, frameGaps } from "./page";
import { megabytes, total } from "./usage";

const SAMPLE_MILLIS = 100;
const OPTION = `document.querySelector("[role=option]")`;

/** Opens a first window for a user whose terminal has left transcripts. The flags are those of tests/window/forge. */
async function withTranscripts(
  display: Display,
  flags: string,
  measure: (window: RealWindow, listing: number, box: Sandbox) => Promise<void>,
) {
  const box = await openSandbox();
  await box.on("sample", call("Bash", { command: "echo sample" }), "Sampled.");
  const { path } = await terminal(box, "sample");
  execFileSync(program("forge"), [...flags.split(" "), path], { stdio: "inherit" });
  rmSync(path);
  const window = await RealWindow.open(box, display);
  try {
    await equip(window);
    await window.has("Import sessions");
    const listing = `bench.time(() => ${window.control("Import sessions")}.click(), () => ${OPTION})`;
    await measure(window, await window.evaluate(listing), box);
  } finally {
    await window.close();
    await box.close();
  }
}

/** Runs some work, and says how long it took, how much the app grew at most, and how long the window stood still. */
async function watch(window: RealWindow, work: () => Promise<unknown>) {
  const memory = () => total(window.process.pid ?? 0, megabytes);
  const samples = [memory()];
  const sampling = setInterval(() => samples.push(memory()), SAMPLE_MILLIS);
  const start = performance.now();
  const gaps = await frameGaps(window, work).finally(() => clearInterval(sampling));
  const [seconds, grown] = [(performance.now() - start) / 1000, Math.max(...samples) - samples[0]];
  return `${seconds.toFixed(1)} s, ${grown.toFixed(0)} MB more, longest frame gap ${ms(Math.max(...gaps))}`;
}

export async function imports(display: Display) {
  for (const count of [200, 2000])
    await withTranscripts(display, `-count ${count}`, async (window, listing) => {
      await window.sees(`Import all ${count}`);
      row(`List ${count} terminal sessions`, ms(listing), "1 s");
    });

  const transcripts = {
    "20 MB of tool calls": "-bytes 20e6",
    "200 MB of tool calls": "-bytes 200e6",
    "200 MB of talk": "-bytes 200e6 -calls 0 -answer 3000",
  };
  for (const [what, flags] of Object.entries(transcripts))
    await withTranscripts(display, flags, async (window, _, box) => {
      const shown = `bench.time(() => ${OPTION}.click(), () => document.querySelector("[role=log] p"))`;
      row(`Import ${what}`, await watch(window, () => window.evaluate(shown)), "10 s, 150 MB");
      await window.nameExport(join(box.home, "out.md"));
      const saved = `bench.time(() => {}, () => document.body.textContent.includes("Exported to"))`;
      row(
        "… and export it",
        await watch(window, () => Promise.all([window.key("Return"), window.evaluate(saved)])),
        "",
      );
    });
}
