import { execFileSync } from "node:child_process";
import type { Display } from "../../harness/display";
import { program } from "../../harness/programs";
import { openSandbox, PNG } from "../../harness/sandbox";
import { RealWindow } from "../driver";
import { median, ms, row } from "./figures";
import { equip } from "./page";

const ROUNDS = 5;

/** At scale 1: 50 sessions, 5,000 messages in the open one, a 20 KB message and a 2 MB image. */
async function timeAll(display: Display, scale: number) {
  const box = await openSandbox();
  const lengths = [5000 * scale, ...Array(50 * scale - 1).fill(20)];
  execFileSync(program("seed"), ["-data", box.data, "-folder", box.project, ...lengths.map(String)]);
  const image = box.write("large.png", Buffer.concat([PNG, Buffer.alloc(2_000_000 * scale)]));
  const window = await RealWindow.open(box, display);
  const spent: Record<string, number[]> = {};
  /** From an action in the page until its result is painted. */
  const time = async (what: string, act: string, done: string) => {
    spent[what] = [...(spent[what] ?? []), await window.evaluate(`bench.time(() => ${act}, () => ${done})`)];
  };
  const click = (name: string) => `${window.control(name)}.click()`;
  const find = (selector: string) => `document.querySelector(${JSON.stringify(selector)})`;
  const shows = (text: string) => `document.body.textContent.includes(${JSON.stringify(text)})`;
  const type = (text: string) => `(${find("textarea")}.focus(), document.execCommand("insertText", false, ${text}))`;
  const close = async () => {
    await window.key("Escape");
    await window.until(`!${find("[role=dialog]")}`);
  };
  try {
    await equip(window);
    await window.sees("End of session 1.");
    await window.click("Message");
    const { sessionId } = await window.bound("Boot");
    const bound = (method: string, ...args: unknown[]) => `go.main.App.${method}(...${JSON.stringify(args)})`;
    for (let round = 0; round < ROUNDS; round++) {
      await time("Open Settings", click("Settings"), shows("Aside cost cap"));
      await close();
      await time("Open the palette", click("Search"), find("[role=option]"));
      await close();
      await time("Rename a session", bound("RenameSession", sessionId, `Name ${round}`), shows(`Name ${round}`));

      await box.on("Main", `Main answer ${round}`);
      await time("Paste a long text", type(`"Main ${round} " + "some words ".repeat(${1800 * scale})`), "true");
      await time("Type a key after it", type(`"x"`), "true");
      await time("Send it, until the answer", click("Send"), shows(`Main answer ${round}`));
      await window.lacks("Stop");
      await window.bound("SendMessage", sessionId, "/compact", [], 0);
      await window.until(`${bound("Boot")}.then(({ sessions }) => sessions[0].status === "idle")`);

      await box.on("Side", `Side answer ${round}`);
      await window.evaluate(type(`"/btw Side ${round}"`));
      await time("Ask an aside with no fork waiting, until the answer", click("Send"), shows(`Side answer ${round}`));
      await window.has("Continue as new session");
      await time(
        "Continue an aside as a new session",
        click("Continue as new session"),
        `${find("h1")}.textContent === "Side ${round}"`,
      );
      const [{ id: copy }] = (await window.bound("Boot")).sessions;
      await time("Switch session", click(`Name ${round}`), `${find("h1")}.textContent === "Name ${round}"`);
      await time(
        "Delete a session",
        `(bench.erased = false, ${bound("DeleteSession", copy)}.then(() => (bench.erased = true)))`,
        `!${window.control(`Side ${round}`)}`,
      );
      await time("… and erase it from the disk, in the background", "null", "bench.erased");
      const [{ sidechainGroupId }] = await window.bound("Asides", sessionId);
      await time(
        "Delete an aside",
        bound("DeleteAside", sessionId, sidechainGroupId),
        `!${shows(`Side answer ${round}`)}`,
      );

      await time(
        "Attach an image",
        `runtime.EventsEmit("wails:file-drop", 1, 1, ["${image}"])`,
        window.control("Remove large.png"),
      );
      await window.click("Remove large.png");
      await box.drain();
    }
    return spent;
  } finally {
    await window.close();
    await box.close();
  }
}

export async function features(display: Display) {
  const [usual, large] = [await timeAll(display, 1), await timeAll(display, 10)];
  for (const what in usual)
    row(what, `${ms(median(usual[what]))}; at ten times the size ${ms(median(large[what]))}`, "");
}
