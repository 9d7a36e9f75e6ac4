import { join } from "node:path";
import { call } from "../harness/sandbox";
import { type App, expect, test } from "./app";

const waiting = (app: App) => app.page.getByRole("list", { name: "Waiting messages" }).getByRole("listitem");

/** Goes to a new session, looks at the first one's line in the sidebar, and comes back to it. */
async function leaveAndReturn(app: App, mark: string) {
  await app.newSession();
  const line = app.sidebar.getByRole("listitem").getByRole("button", { name: new RegExp(mark) });
  await line.click();
}

test("a queue edit outlives a change of session and a restart, and holds back what follows", async ({
  app,
  box,
  page,
}) => {
  await app.open();
  await box.on("Long job", { text: "Started.", gate: "long" });
  await app.send("Long job");
  await app.sees("Started.");
  await app.send("Rough");
  await app.send("Second");
  await waiting(app).first().getByLabel("Edit").click();
  const editor = page.getByRole("textbox", { name: "Waiting message" });
  await editor.fill("Half polished");
  await box.release("long");
  await app.idle();
  await expect(waiting(app).last()).toContainText("Waits for the message above");
  await leaveAndReturn(app, "Message on hold");
  await expect(editor).toHaveValue("Half polished");
  await app.accessible();
  await app.quit();
  await app.launch();
  await expect(editor).toHaveValue("Half polished");
  await app.button("Save").click();
  await expect(waiting(app)).toContainText([/Half polished.*On hold/, /Second.*On hold/]);
  expect(await box.requests()).toHaveLength(1);
});

test("a double-click cancels or sends one message, and a cancelled one comes back", async ({ app, box }) => {
  await app.open();
  await box.on("Long job", { text: "Started.", gate: "never" });
  await app.send("Long job");
  await app.sees("Started.");
  for (const text of ["One", "Two", "Three"]) await app.send(text);
  await expect(waiting(app)).toHaveCount(3);
  await waiting(app).last().getByLabel("Cancel message").dblclick({ delay: 120 });
  await expect(waiting(app)).toContainText(["One", "Two"]);
  await app.button("Undo").click();
  await expect(waiting(app)).toContainText(["One", "Two", "Three"]);
  await app.button("Stop").click();
  await app.idle();
  await waiting(app).last().getByRole("button", { name: "Send now" }).dblclick({ delay: 120 });
  await app.sees("Answer 2.");
  await app.idle();
  await expect(waiting(app)).toContainText([/One.*On hold/, /Two.*On hold/]);
});

test("an answer outlives a change of session, and stays on its card", async ({ app, box, page }) => {
  await app.open();
  const options = [
    { label: "Wide", description: "One column", preview: "+------+\n| wide |\n+------+" },
    { label: "Split", description: "Two columns", preview: "+--+--+\n|  |  |\n+--+--+" },
  ];
  const questions = [{ question: "Which shape?", header: "Shape", options, multiSelect: false }];
  await box.on("Design", call("AskUserQuestion", { questions }), "Noted.");
  await app.send("Design it");
  await app.sees("| wide |");
  await page.getByLabel("Your own answer").fill("A circle");
  await leaveAndReturn(app, "Needs you");
  await expect(page.getByLabel("Your own answer")).toHaveValue("A circle");
  await app.accessible();
  await app.button("Answer").click();
  await app.sees("Noted.");
  await app.sees("A circle");
  await app.button(/^Question/).click();
  await expect(app.log).not.toContainText("Your questions have been answered");
  await expect(page.getByRole("list", { name: "Unsent drafts" })).toBeHidden();
});

test("a reason stays in view once given, and is kept as a draft if its prompt is withdrawn", async ({
  app,
  box,
  page,
}) => {
  await app.open();
  const file_path = box.write("a.txt", "old\nkept\nold\n");
  const edit = call("Edit", { file_path, old_string: "old", new_string: "new", replace_all: true });
  await box.on("Change", call("Read", { file_path }), edit, "Understood.");
  await app.send("Change it");
  await app.sees("all 2 places");
  const reason = page.getByLabel("Or say what to do instead");
  await reason.fill("Only the first");
  await app.accessible();
  await app.button("Deny").click();
  await app.sees("Understood.");
  await expect(app.button(/^Edit.*Denied$/)).toBeVisible();
  await app.sees("Only the first");

  await app.send("Change it again");
  await reason.fill("Half a thought");
  await app.option("Archive");
  await app.sidebar.getByRole("button", { name: /Change it.*Needs you/ }).click();
  await app.button("Stop").click();
  await expect(page.getByRole("list", { name: "Unsent drafts" })).toContainText("Half a thought");
});

test("a destructive command with words after it asks first", async ({ app, box, page }) => {
  await app.begin();
  await app.send("/clear is a route, why 404?");
  await expect(app.dialog).toContainText("forget this conversation");
  await app.accessible();
  await page.keyboard.press("Escape");
  await expect(app.message).toHaveValue("/clear is a route, why 404?");
  await app.message.press("Enter");
  await expect(app.button("Send as a message")).toBeFocused();
  await page.keyboard.press("Enter");
  expect((await box.request("why 404?")).body).toContain("Hello back.");
  await app.idle();
  await app.send("/clear routes");
  await app.button("Run /clear").click();
  await app.sees("The conversation was cleared");
  await expect(app.message).toHaveValue("");
});

test("a message that the agent never got says so, and can be brought back", async ({ app, box }) => {
  const hook = { hooks: [{ type: "command", command: "echo Closed >&2; exit 2" }] };
  box.write(".claude/settings.json", JSON.stringify({ hooks: { UserPromptSubmit: [hook] } }));
  await app.open();
  await app.send("Let me in");
  await app.sees("Not sent");
  await app.accessible();
  await app.button("Bring back").click();
  await expect(app.message).toHaveValue("Let me in");
});

test("a server's form, a report and a quoted mention are shown as such", async ({ app, box, page }) => {
  const server = { command: "sh", args: [join(test.info().project.testDir, "../harness/form-mcp.sh")] };
  box.write("../.claude.json", JSON.stringify({ mcpServers: { travel: server } }));
  box.write("weekly plan.md", "");
  await app.open();
  await box.on("Book", { ...call("mcp__travel__book", {}), thinking: "I will book the trip next." }, "Booked.");
  await app.send("Book it");
  await app.sees("I will book the trip next.");
  await app.sees("Use book from travel?");
  await app.button("Allow once").click();
  await app.sees("Where to?");
  await page.getByRole("group", { name: "City" }).getByRole("textbox").fill("Oslo");
  await page.getByRole("checkbox", { name: "Tea" }).check();
  await app.accessible();
  await app.button("Answer").click();
  await app.sees("Booked.");
  expect((await box.request("Book it")).body).toContain("Oslo");
  await app.idle();
  await app.send("/context");
  await expect(app.log.getByRole("cell", { name: "System prompt" })).toBeVisible();
  await app.accessible();
  await app.message.pressSequentially('@"weekly pl', { delay: 50 });
  await page.getByRole("option", { name: "@weekly plan.md" }).click();
  await expect(app.message).toHaveValue('@"weekly plan.md" ');
});
