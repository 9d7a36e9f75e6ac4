import { test } from "../harness/fixtures";
import { RealWindow } from "./driver";

test("in the real window, a search goes to its words in a long message near the end", async ({ box, display }) => {
  const window = await RealWindow.open(box, display, { args: [box.project] });
  try {
    await window.click("Trust folder");
    await window.lacks("Trust folder");
    const filler = "Another paragraph.\n\n".repeat(200);
    for (const word of ["zebra", "yak"]) {
      await box.on(`Say ${word[0]}`, { text: `${filler}A ${word}.\n\n${filler}End of ${word[0]}.`, chunk: 1 << 20 });
      await window.say(`Say ${word[0]}`);
      await window.sees(`End of ${word[0]}.`);
      await window.lacks("Stop");
    }
    await window.click("Search");
    await window.until(`document.activeElement.role === "combobox"`);
    await window.type("zebra");
    await window.until(`document.querySelector("[role=option]")?.textContent.includes("zebra")`);
    await window.key("Return");
    await window.until(`[...(CSS.highlights.get("found") ?? [])].some((range) => {
      const { top, bottom } = range.getBoundingClientRect();
      return top > 50 && bottom < innerHeight / 2;
    })`);
  } finally {
    await window.close();
  }
});
