import { call } from "../harness/sandbox";
import { expect, test } from "./app";

const asked = async (box, text) => (await box.requests()).filter(({ prompt }) => prompt.includes(text));

test("Send once anyway sends the draft as corrected, and its offer stays in its session", async ({ app, box }) => {
  await app.begin();
  await app.bound("UpdateSettings", { asideCostCapUsd: 0.002 });
  await box.on("the parser", "It parses.");
  await app.send("/btw What is teh parsre?");
  await expect(app.message).toHaveValue("/btw What is teh parsre?");
  await app.message.fill("/btw What is the parser?");
  await app.button("Send once anyway").click();
  await app.answered("It parses.");
  expect(await asked(box, "teh parsre")).toEqual([]);
  await expect(app.message).toHaveValue("");

  await app.send("/btw Too dear");
  await expect(app.button("Send once anyway")).toBeVisible();
  await app.newSession();
  await expect(app.button("Send once anyway")).toBeHidden();
});

test("a one-shot question never leaves aside mode on", async ({ app, box, page }) => {
  await app.begin();
  await app.log.getByText("Hello back.").click({ clickCount: 3 });
  await app.button("Ask as aside").click();
  await box.on("Meaning?", "A greeting.");
  await page.keyboard.type("Meaning?");
  await page.keyboard.press("Enter");
  await app.answered("A greeting.");
  await expect(app.button("Back to main chat")).toBeHidden();

  await box.on("Doomed", { status: 400, error: "That will not do." });
  await app.message.fill("Doomed");
  await app.holdSend();
  await app.item("Send as aside").click();
  await expect(app.toast).toContainText(/The session may have ended\.\s+In “Hello there”: .*That will not do/);
  await box.on("Doomed", "Recovered.");
  await app.button("Retry").last().click();
  await app.answered("Recovered.");
  await expect(app.button("Back to main chat")).toBeHidden();
  await app.turn("Now do it", "Doing it.");
  expect((await box.request("Now do it")).body).not.toContain("side-question");
});

test("Retry asks once however it is clicked, and of the same model", async ({ app, box }) => {
  await app.begin();
  await box.on("Which?", "That one.");
  await app.bound("SendAside", { sessionId: await app.sessionId(), text: "Which?", model: "claude-sonnet-5-6" });
  await app.button("Retry").evaluate((button) => {
    button.click();
    button.click();
  });
  await expect(app.button("Retry")).toHaveCount(2);
  await app.ask("Anything else?", "No.");
  expect((await asked(box, "Which?")).map(({ model }) => model)).toEqual(["claude-sonnet-5-6", "claude-sonnet-5-6"]);
});

test("the aside bar says how the main turn ended", async ({ app, box, page }) => {
  await app.begin();
  await box.on("Fail", { status: 400, error: "No." });
  await app.send("Fail");
  await app.message.fill("/btw ");
  await expect(page.getByText("Main chat failed")).toBeVisible();
  await box.on("Slow", { text: "Begun.", gate: "never" });
  await app.send("Slow");
  await app.sees("Begun.");
  await app.button("Stop").click();
  await app.message.fill("/btw ");
  await expect(page.getByText("Main chat was stopped")).toBeVisible();
});

test("hidden thinking shows with its time, and a cost that was never counted is marked", async ({ app, box }) => {
  await app.begin();
  await box.on("Ponder", { hidden: 2000, gate: "never" });
  await app.send("Ponder this");
  await expect(app.log).toContainText(/Thinking…\s*\d+ s/);
  await app.send("/btw Ponder that");
  await expect(app.asides).toContainText(/Thinking…\s*\d+ s/);
  await app.button("Stop aside").click();
  await expect(app.asides).toContainText(/\$0\.0\d \(estimate\)/);
});

test("an aside that the cap stopped can be asked again with more room", async ({ app, box }) => {
  await app.begin();
  await app.bound("UpdateSettings", { asideCostCapUsd: 0.03 });
  const notes = box.write("notes.txt", "some words to read\n".repeat(1500));
  await box.on("Dig", call("Read", { file_path: notes }), "Dug.");
  await app.send("/btw Dig");
  await expect(app.asides).toContainText("since going on would have taken it past the $0.03 cost cap");
  await expect(app.toast).toContainText("next step would have brought its cost to about");
  await app.accessible();
  await app.button(/^Retry for up to \$/).click();
  await app.answered("Dug.");
  await expect(app.message).toHaveValue("");
});

test("typed commands and cd reach the pickers, the header and the price", async ({ app, box, page }) => {
  await app.begin();
  await app.send("/effort high");
  await expect(page.getByRole("button", { name: /^Effort/ })).toContainText("High");
  await app.message.fill("/btw ");
  await expect(page.getByText(/^about \$0\.\d+ to \$0\.\d+, effort changed$/)).toBeVisible();
  await app.send("/model sonnet");
  await expect(page.getByRole("button", { name: /^Model/ })).toContainText("Sonnet");
  box.write("sub/big.txt", "some words to read\n".repeat(9000));
  await box.on("Go down", call("Bash", { command: "cd sub" }), "Down.");
  await app.send("Go down");
  await app.sees("Down.");
  await expect(page.locator("header")).toContainText("~/project/sub");
  await app.message.fill("/btw What is in ");
  await expect(page.getByText(/^about \$0\.00/)).toBeVisible();
  await app.message.fill("/btw What is in @big.txt ");
  await expect(page.getByText("mostly for the question and its files")).toBeVisible();
});
