import { execFileSync } from "node:child_process";
import type { Page } from "@playwright/test";
import { program } from "../harness/programs";
import { expect, test } from "./app";

/** The marked words that are in view. */
const marksInView = (page: Page) =>
  page.evaluate(() => {
    const view = document.querySelector("[role=log]")?.getBoundingClientRect();
    if (!view) return [];
    const inView = ({ top, bottom }: DOMRect) => top >= view.top && bottom <= view.bottom;
    return [...(CSS.highlights.get("found") ?? [])]
      .filter((range) => inView(range.getBoundingClientRect()))
      .map(String);
  });

test("a hit deep in a long message is scrolled to and marked", async ({ app, box, page }) => {
  await app.open();
  const filler = "Another paragraph.\n\n".repeat(150);
  await box.on("Explain", { text: `${filler}Call parseHTTPResponse here.\n\n${filler}The end.`, chunk: 1 << 20 });
  await app.send(`${filler}A café in the middle. ${filler}Explain`);
  await app.sees("The end.");
  await app.idle();
  for (const [query, word] of [
    ["response", "Response"],
    ["cafe", "café"],
  ]) {
    await page.keyboard.press("Control+k");
    await page.getByRole("combobox").fill(query);
    await page.getByRole("option", { name: word }).click();
    await expect.poll(() => marksInView(page)).toEqual([word]);
  }
});

test("a search says when it has more matches, and shows them", async ({ app, box, page }) => {
  execFileSync(program("seed"), ["-data", box.data, "-folder", box.project, "500"]);
  await app.launch();
  await page.keyboard.press("Control+k");
  await page.getByRole("combobox").fill("the");
  const hits = page.getByRole("group", { name: "Messages" }).getByRole("option");
  await expect(hits).toHaveCount(31);
  await page.getByRole("option", { name: "Show older matches Newest 30 shown" }).click();
  await expect(hits).toHaveCount(61);
});
