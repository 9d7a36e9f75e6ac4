import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { until } from "../harness/programs";
import { call } from "../harness/sandbox";
import { expect, test } from "./app";

test("a new user starts a session, and nothing runs until the folder is trusted", async ({ app, box, page }) => {
  await app.launch();
  await expect(app.button("Open a folder")).toBeVisible();
  await app.accessible();
  await app.button("New session").click();
  await page.getByLabel("Folder").fill("~/nowhere");
  await page.keyboard.press("Enter");
  await expect(app.dialog.getByRole("alert")).toContainText("There is no folder at ~/nowhere.");
  await expect(page.getByRole("radio", { name: /^Claude.*Ready/ })).toBeChecked();
  await app.accessible();
  await page.getByLabel("Folder").fill("~/project");
  await app.button("Start session").click();

  await expect(page.getByText("Do you trust ~/project?")).toBeVisible();
  await app.send("Too soon");
  await expect(app.toast).toContainText(/trust/i);
  await expect(app.message).toHaveValue("Too soon");
  await app.accessible();
  expect(await box.requests()).toEqual([]);
  await app.button("Trust folder").click();
  await expect(app.button("Trust folder")).toBeHidden();
  await app.turn("Now then", "Ready.");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Now then");
});

test("the first screen says how to get a CLI that is missing", async ({ app, box, page }) => {
  rmSync(join(box.bin, "claude"));
  await app.launch();
  await expect(page.getByRole("main").getByRole("status")).toContainText(/install/i);
  await app.accessible();
});

test("the first screen says how to sign in", async ({ app, box, page }) => {
  delete box.env.ANTHROPIC_API_KEY;
  await app.launch();
  await expect(page.getByRole("main").getByRole("status")).toContainText(/sign|log ?in/i);
});

test("a damaged database and a missing folder are each explained", async ({ app, box, page }) => {
  await app.launch(join(box.home, "gone"));
  await expect(app.toast).toContainText("There is no folder");
  await app.quit();
  rmSync(box.data, { recursive: true });
  mkdirSync(box.data);
  writeFileSync(join(box.data, "asides.db"), "not a database ".repeat(100));
  await app.launch();
  await expect(page.getByRole("alert")).toContainText("The database is damaged");
  await app.accessible();
});

test("a session can be renamed, archived, brought back and deleted", async ({ app, page }) => {
  await app.begin();
  await app.option("Rename");
  await expect(page.getByLabel("Title")).toBeFocused();
  await page.keyboard.type("Greetings");
  await app.accessible();
  await page.keyboard.press("Enter");
  await expect(app.sidebar.getByRole("listitem")).toHaveText("Greetings");

  await app.option("Archive");
  await expect(app.sidebar.getByRole("listitem")).toHaveCount(0);
  await app.button("Archived").click();
  await app.button("Greetings").click();
  await app.option("Unarchive");
  await expect(app.button("Archived")).toBeHidden();

  await app.option("Delete session");
  await app.button("Delete").click();
  await expect(app.button("Open a folder")).toBeVisible();
  expect((await app.bound("Boot")).sessions).toEqual([]);
});

test("the sidebar shows a session in the background working, needing you and unread", async ({ app, box }) => {
  await app.open();
  await box.on(
    "Slow",
    { ...call("Bash", { command: "touch made" }, "Starting."), gate: "ask" },
    { text: "Done.", gate: "end" },
  );
  await app.send("Slow job");
  await app.sees("Starting.");
  await app.newSession();
  await expect(app.button("Slow job Working")).toBeVisible();
  await box.release("ask");
  await app.button("Slow job Needs you").click();
  await app.button("Allow once").click();
  await app.sidebar.getByRole("listitem").filter({ hasText: "New session" }).click();
  await expect(app.log).toBeHidden();
  await box.release("end");
  await app.button("Slow job Unread").click();
  await app.sees("Done.");
  await expect(app.button("Slow job")).toBeVisible();
});

test("Ctrl+K finds sessions and message text, marks asides, and jumps", async ({ app, page }) => {
  await app.begin();
  await app.ask("Capital?", "東京 is the capital.");
  await app.turn("Thanks", "Use Go then.");
  await app.newSession();
  const search = async (query) => {
    await page.keyboard.press("Control+k");
    await page.getByRole("combobox").fill(query);
  };
  await search("東京");
  await expect(page.getByRole("option")).toContainText("ASIDE");
  await app.accessible();
  await page.keyboard.press("Enter");
  await expect(app.asides).toContainText("東京 is the capital.");

  await search("go");
  await expect(page.getByRole("option", { name: "Use Go then." })).not.toContainText("ASIDE");
  await page.getByRole("combobox").fill("hello the");
  await expect(page.getByRole("group", { name: "Sessions" })).toContainText("Hello there");
  await page.getByRole("combobox").fill("zzzz");
  await expect(app.dialog).toContainText("Nothing found.");
});

test("a native menu's command opens its dialog, and every section of Settings is accessible", async ({ app, page }) => {
  await app.launch();
  await expect(app.button("Open a folder")).toBeVisible();
  await page.evaluate(() => window.runtime.EventsEmit("app:command", "settings"));
  await expect(app.dialog).toBeVisible();
  for (const tab of await page.getByRole("tab").all()) {
    await tab.click();
    await app.accessible();
  }
});

test("a peer's message is marked as one", async ({ app, box }) => {
  await app.begin();
  await app.bound("UpdateSettings", { controlServerEnabled: true });
  const { url, token } = await until(
    () => JSON.parse(readFileSync(join(box.data, "control.json"), "utf8")),
    "control.json",
  );
  await fetch(`${url}/sessions/${await app.sessionId()}/peer-message`, {
    method: "POST",
    headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
    body: JSON.stringify({ text: "The build is green" }),
  });
  await expect(app.log).toContainText(/From a peer\s*The build is green/);
});
