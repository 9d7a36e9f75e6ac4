import { existsSync } from "node:fs";
import { join } from "node:path";
import { call, PNG } from "../harness/sandbox";
import { expect, test } from "./app";

const FAILS = { status: 400, error: "That will not do." };

test("an aside before the first turn is refused, and the question kept", async ({ app, box }) => {
  await app.open();
  await app.send("/btw Anyone there?");
  await expect(app.toast).toContainText("Send a regular message first");
  await expect(app.message).toHaveValue("/btw Anyone there?");
  expect(await box.requests()).toEqual([]);
});

test("a failed aside says so and comes back, and its retry is an aside too", async ({ app, box }) => {
  await app.begin();
  await box.on("Doomed", FAILS);
  await app.option("Aside Mode");
  await app.send("Doomed");
  await expect(app.toast).toContainText("Could not send aside. The session may have ended.");
  await expect(app.asides).toContainText(/The aside couldn't be completed\..*That will not do/);
  await expect(app.message).toHaveValue("Doomed");

  await box.on("Doomed", "Recovered.");
  await app.button("Retry").click();
  await app.answered("Recovered.");
  await expect(app.message).toHaveValue("");
  await expect(app.toast).toBeEmpty();
  await app.message.press("Escape");
  await app.turn("Onward", "Onward indeed.");
  expect((await box.request("Onward")).body).not.toContain("Doomed");
});

test("a question that comes back never overwrites newer typing", async ({ app, box, page }) => {
  await app.begin();
  await box.on("Doomed", { ...call("Read", { file_path: box.write("a.txt", "a") }), gate: "fail" }, FAILS);
  await app.option("Aside Mode");
  await app.send("Doomed");
  await app.message.press("Escape");
  await app.message.fill("Newer typing");
  await box.release("fail");
  const shelf = page.getByRole("list", { name: "Unsent drafts" });
  await expect(shelf).toContainText("Doomed");
  await expect(app.message).toHaveValue("Newer typing");
  await app.accessible();

  await app.button("Bring back").click();
  await expect(app.message).toHaveValue("Doomed");
  await expect(app.button("Back to main chat")).toBeVisible();
  await expect(shelf).toContainText("Newer typing");
});

test("an aside asks for permission in its rail, open even when asides are hidden, and lists what it edited", async ({
  app,
  box,
}) => {
  await app.begin();
  await app.bound("UpdateSettings", { hideAsidesByDefault: true });
  const path = join(box.project, "made.txt");
  await box.on("Jot it down", call("Write", { file_path: path, content: "jotted\n" }), "Written.");
  await app.send("/btw Jot it down");
  await expect(app.asides.getByRole("group", { name: "Make this change?" })).toContainText("jotted");
  await expect(app.sidebar).toContainText("Needs you");
  expect(existsSync(path)).toBe(false);
  await app.button("Allow once").click();
  await app.button("1 aside — click to expand").click();
  await app.answered("Written.");
  await expect(app.asides).toContainText("Changed 1 file in a private copy");
});

test("an answer can be copied, quoted, continued and deleted", async ({ app, box, page }) => {
  await app.begin();
  await app.ask("Name a bird", "A kea.");
  await app.button("Copy").click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe("A kea.");

  await app.option("Aside Mode");
  await app.button("Quote in main chat").click();
  await expect(app.message).toHaveValue("> A kea.\n\n");
  await expect(app.button("Back to main chat")).toBeHidden();
  expect(await box.requests()).toHaveLength(2);

  await app.button("Continue as new session").click();
  await expect(app.sidebar.getByRole("listitem")).toHaveCount(2);
  await expect(app.asides).toHaveCount(0);
  await app.turn("Tell me more", "It is a parrot.");
  expect((await box.request("Tell me more")).body).toMatch(/Hello back.*kea/s);

  await app.sidebar.getByRole("listitem").last().click();
  await app.button("Delete").click();
  await app.dialog.getByRole("button", { name: "Delete" }).click();
  await expect(app.dialog).toBeHidden();
  await expect(app.asides).toHaveCount(0);
  await app.turn("Parent again", "Still here.");
  expect((await box.request("Parent again")).body).not.toContain("A kea.");
});

test("a selection in the main thread can be asked about, and one in an aside cannot", async ({ app, box, page }) => {
  await app.begin();
  await app.log.getByText("Hello back.").click({ clickCount: 3 });
  await app.button("Ask as aside").click();
  await expect(app.message).toHaveValue("> Hello back.\n\n");
  await box.on("Meaning?", "A greeting.");
  await page.keyboard.type("Meaning?");
  await page.keyboard.press("Enter");
  await app.answered("A greeting.");
  expect((await box.request("Meaning?")).prompt).toContain("> Hello back.\n\nMeaning?");

  await app.log.getByText("A greeting.").dblclick({ position: { x: 40, y: 10 } });
  expect(await page.evaluate(() => String(getSelection()))).toBe("greeting");
  await expect(app.button("Ask as aside")).toBeHidden();
});

test("the list of asides jumps to a folded one", async ({ app, box }) => {
  await app.begin();
  await app.ask("Where was I?", "Right here.");
  await box.on("Move on", `${"Paragraph.\n\n".repeat(60)}The end.`);
  await app.send("Move on");
  await app.sees("The end.");
  await app.button("Asides in this session").click();
  await app.item("Where was I?").click();
  await expect(app.log.getByText("Right here.")).toBeInViewport();
});

test("attachments go with an aside, and stay out of the main thread", async ({ app, box, page }) => {
  await app.begin();
  await page
    .locator("input[type=file]")
    .setInputFiles([box.write("dot.png", PNG), box.write("note.txt", "a private note")]);
  await expect(app.button("Remove note.txt")).toBeVisible();
  await app.ask("What are these?", "A dot and a note.");
  await expect(app.asides.getByRole("img", { name: "dot.png" })).toHaveJSProperty("naturalWidth", 1);
  expect((await box.request("What are these?")).body).toMatch(/image\/png.*a private note/s);
  await app.turn("Next", "Nothing seen.");
  expect((await box.request("Next")).body).not.toContain("a private note");
});

test("in aside mode, a main thread that needs approval says so and leads to its prompt", async ({ app, box }) => {
  await app.begin();
  await box.on("Touch it", call("Bash", { command: "touch made" }), "Touched.");
  await app.send("Touch it");
  await expect(app.button("Allow once")).toBeVisible();
  await app.option("Aside Mode");
  await box.on("Is that safe?", `${"Quite safe.\n\n".repeat(40)}Go ahead.`);
  await app.send("Is that safe?");
  await app.answered("Go ahead.");
  await expect(app.button("Allow once")).not.toBeInViewport();
  await app.button("Main chat needs approval").click();
  await expect(app.button("Allow once")).toBeInViewport();
});

test("an aside's steps stay in order above its one answer", async ({ app, box, page }) => {
  await app.begin();
  const first = { ...call("Bash", { command: "echo ONE" }), text: "Looking." };
  await box.on("Count them", first, call("Bash", { command: "echo TWO" }), "Counted.");
  await app.send("/btw Count them");
  await app.answered("Counted.");
  await page.reload();
  await expect(app.asides).toContainText(/echo ONE.*echo TWO.*Looking\.\s*Counted\./s);
  await app.asides.getByText("echo TWO").click();
  await expect(app.asides.getByText("TWO", { exact: true })).toBeVisible();
});
