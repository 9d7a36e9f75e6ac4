import { randomUUID } from "node:crypto";
import { appendFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { terminal } from "../harness/terminal";
import { expect, test } from "./app";

const promptOf = (path: string) => readFileSync(path, "utf8").match(/^\{"parentUuid":null.*\n/m)?.[0] ?? "";

test("a terminal session is imported, asked an aside, followed and handed back", async ({ app, box, page }) => {
  await box.on("lexer", "The lexer is **fixed**.");
  await box.on("parser", "The parser too.");
  const lexer = await terminal(box, "Fix the lexer <b>now</b>");
  await terminal(box, "Translate the menu", join(box.home, "café 日本語"));
  await app.launch();
  await app.button("Import sessions").click();
  const options = app.dialog.getByRole("option");
  await expect(options).toHaveText([/^Translate the menu~\/café 日本語/, /^Fix the lexer <b>now<\/b>~\/project/]);
  await app.accessible();
  await page.keyboard.type("nothing like it");
  await expect(app.dialog).toContainText("Nothing found");
  await app.accessible();
  await app.dialog.getByRole("combobox").fill("");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");

  await app.sees("The lexer is fixed.");
  await app.button("Trust folder").click();
  await app.ask("Which file?", "In lexer.go.");
  await lexer.say("And the parser");
  await page.evaluate(() => window.dispatchEvent(new Event("focus")));
  await app.sees("The parser too.");
  await app.turn("Carry on", "Carrying on.");
  await expect(app.log.getByText("The lexer is fixed.")).toHaveCount(1);

  await app.option("Copy resume command");
  await expect(app.toast).toContainText("Resume command copied");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(
    `cd '${box.project}' && claude --resume ${lexer.id}`,
  );
  await app.option("Export");
  await expect(page.getByRole("switch", { name: "Include asides" })).toBeChecked();
  await app.accessible();
  await page.keyboard.press("Escape");

  await page.keyboard.press("Control+k");
  await page.getByRole("option", { name: "Import sessions", exact: true }).click();
  await expect(options).toHaveText([/Imported$/, /KB$/]);
});

test("the dialog says when there is nothing to import, and when an import fails", async ({ app, box }) => {
  await app.launch();
  await app.button("Import sessions").click();
  await expect(app.dialog).toContainText("No sessions to import");
  await app.accessible();
  const late = await terminal(box, "Started since");
  await app.button("Look again").click();
  await expect(app.dialog.getByRole("option")).toHaveCount(1);
  rmSync(late.path);
  await app.dialog.getByRole("option").click();
  await expect(app.dialog.getByRole("alert")).toContainText("no longer has that session");
  await app.accessible();
});

test("thousands of sessions are searched, and the matches imported together, at 380 px", async ({ app, box, page }) => {
  const { path } = await terminal(box, "TITLE");
  const prompt = promptOf(path);
  for (let number = 0; number < 2000; number++)
    writeFileSync(join(dirname(path), `${randomUUID()}.jsonl`), prompt.replace("TITLE", `Task №${number} of many`));
  await page.setViewportSize({ width: 380, height: 700 });
  await app.launch();
  await app.button("Import sessions").click();
  await expect(app.dialog).toContainText("2001 sessions");
  expect(await app.dialog.getByRole("option").count()).toBeLessThan(40);
  await app.accessible();
  await page.keyboard.type("№199");
  await app.button("Import all 11").dblclick();
  await expect(app.toast).toContainText("Imported 11 sessions.");
  await expect(page.getByRole("heading", { level: 1 })).toContainText("Task №199");
});

test("a long import shows its progress, and a stopped one leaves no session", async ({ app, box, page }) => {
  const { path } = await terminal(box, "A long one");
  const entry = JSON.parse(promptOf(path));
  const more = Array.from({ length: 100_000 }, (_, at) => ({ ...entry, parentUuid: `${at}`, uuid: `${at + 1}` }));
  appendFileSync(path, more.map((line) => `${JSON.stringify(line)}\n`).join(""));
  await app.launch();
  await app.button("Import sessions").click();
  await app.dialog.getByRole("option").click();
  await expect(page.getByRole("progressbar")).not.toHaveAttribute("aria-valuenow", "0");
  await app.button("Stop importing").click();
  await expect(page.getByRole("progressbar")).toBeHidden();
  await expect(app.dialog.getByRole("alert")).toBeHidden();
  expect((await app.bound("Boot")).sessions).toEqual([]);
});
