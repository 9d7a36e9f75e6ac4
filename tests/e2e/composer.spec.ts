import { PNG } from "../harness/sandbox";
import { expect, test } from "./app";

test("commands and files are completed, and undo takes a completion back", async ({ app, box, page }) => {
  box.write("src/parser.go", "package src\n");
  box.write(".claude/commands/deploy.md", "Deploy the thing.\n");
  await app.open();
  await app.message.pressSequentially("/depl");
  await expect(page.getByRole("option", { name: "/deploy" })).toBeVisible();
  await app.accessible();
  await page.keyboard.press("Enter");
  await expect(app.message).toHaveValue("/deploy ");

  await app.message.fill("Read ");
  await app.message.pressSequentially("@pars", { delay: 50 });
  await expect(page.getByRole("option", { name: "@src/parser.go" })).toBeVisible();
  await page.keyboard.press("Tab");
  await expect(app.message).toHaveValue("Read @src/parser.go ");
  await page.keyboard.press("Control+z");
  await expect(app.message).not.toHaveValue(/parser/);
  expect(await box.requests()).toEqual([]);
});

test("the pickers reach the model, and the meter shows the context", async ({ app, box, page }) => {
  await app.open();
  await app.button(/^Model/).click();
  await app.accessible();
  await page
    .getByRole("menuitemradio", { name: /^Sonnet/ })
    .first()
    .click();
  await expect(app.button(/^Model: Sonnet/)).toBeVisible();
  await app.button(/^Effort/).click();
  await app.item("Low").click();
  await expect(app.button("Effort: Low")).toBeVisible();
  await app.turn("Which model?", "This one.");
  const { model, body } = await box.request("Which model?");
  expect(model).toContain("sonnet");
  expect(JSON.parse(body).output_config.effort).toBe("low");
  await expect(page.getByRole("meter")).toHaveAttribute("aria-valuetext", /^[\d.]+k of [\d.]+[kM] tokens$/);
});

test("messages queue while the agent works, can be edited or cancelled, and are held by Stop", async ({
  app,
  box,
  page,
}) => {
  await app.open();
  await box.on("Long job", { text: "Started.", gate: "never" });
  await app.send("Long job");
  await app.sees("Started.");
  await app.send("Unwanted");
  await app.send("Rough");
  const waiting = page.getByRole("list", { name: "Waiting messages" }).getByRole("listitem");
  await expect(waiting).toContainText(["Unwanted", "Rough"]);
  await waiting.first().getByLabel("Cancel message").click();
  await expect(waiting).toHaveCount(1);
  await app.button("Edit").click();
  await page.getByRole("textbox", { name: "Waiting message" }).fill("Polished");
  await app.button("Save").click();
  await expect(waiting).toContainText(/Polished.*Queued/);

  await page.keyboard.press("Control+.");
  await expect(waiting).toContainText("On hold");
  await app.accessible();
  await app.button("Send now").click();
  expect((await box.request("Polished")).body).not.toMatch(/Unwanted|Rough/);
  await expect(waiting).toHaveCount(0);
});

test("Send Later is listed and editable, survives a restart, and asks about what fell due meanwhile", async ({
  app,
  box,
  page,
}) => {
  await app.begin();
  await app.message.fill("Later please");
  await app.holdSend();
  await app.item("Send Later").click();
  await expect(app.dialog).toBeVisible();
  await app.accessible();
  await app.button(/^In 1 hour/).click();
  const waiting = page.getByRole("list", { name: "Waiting messages" });
  await expect(waiting).toContainText(/Later please.*Sends/);
  await expect(app.message).toHaveValue("");

  await app.button("Change time").click();
  await page.getByLabel("Or at").fill("2001-01-01T10:00");
  await app.button("Schedule").click();
  await expect(app.dialog).toContainText("in the future");
  await page.getByLabel("Or at").fill("2099-01-01T10:00");
  await app.button("Schedule").click();
  await expect(waiting).toContainText("Jan 1, 2099");

  const [queued] = await app.bound("Queue", await app.sessionId());
  const dueAt = Date.now() + 3000;
  await app.bound("ChangeQueued", queued.sessionId, { id: queued.id, action: "reschedule", dueAt });
  await app.quit("SIGKILL");
  await expect.poll(Date.now).toBeGreaterThan(dueAt);
  await app.launch();
  await expect(waiting).toContainText(/Was due .*, not sent/);
  expect(await box.requests()).toHaveLength(1);
  await app.button("Send now").click();
  await box.request("Later please");
});

test("Send Later is off for a side question", async ({ app }) => {
  await app.begin();
  await app.message.fill("/btw Later?");
  await app.holdSend();
  await expect(app.item("Send Later")).toBeDisabled();
  await app.accessible();
});

test("files can be pasted and dropped, and a bad one is refused with the draft kept", async ({ app, box, page }) => {
  await app.open();
  await app.message.fill("See these");
  await app.message.evaluate(
    (field, bytes) => {
      const carrying = (name) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array(bytes)], name, { type: "image/png" }));
        return transfer;
      };
      field.dispatchEvent(new ClipboardEvent("paste", { clipboardData: carrying("pasted.png"), bubbles: true }));
      field.dispatchEvent(new DragEvent("drop", { dataTransfer: carrying("dropped.png"), bubbles: true }));
    },
    [...PNG],
  );
  await app.button("Remove dropped.png").click();
  await app.button("pasted.png").click();
  await expect(app.dialog.getByRole("img")).toHaveJSProperty("naturalWidth", 1);
  await app.button("Close").click();

  const bad = [box.write("program.bin", Buffer.from([0, 1, 2, 255])), box.write("huge.txt", "x".repeat(21 << 20))];
  await page.locator("input[type=file]").setInputFiles(bad);
  await expect(app.toast).toContainText("program.bin can't be attached.");
  await expect(app.toast).toContainText("huge.txt is over the limit of 20 MB.");
  await expect(app.message).toHaveValue("See these");
  await app.message.press("Enter");
  expect((await box.request("See these")).body.match(/"type":"image"/g)).toHaveLength(1);
});

test("the up arrow recalls the last message, and a side question only in aside mode", async ({ app }) => {
  await app.begin();
  await app.ask("On the side?", "Yes.");
  await app.message.press("ArrowUp");
  await expect(app.message).toHaveValue("Hello there");
  await app.message.clear();
  await app.option("Aside Mode");
  await app.message.press("ArrowUp");
  await expect(app.message).toHaveValue("On the side?");
});

test("each session keeps its own draft", async ({ app }) => {
  await app.begin();
  await app.message.fill("For the first");
  await app.newSession();
  await app.message.fill("For the second");
  await app.page.keyboard.press("Control+]");
  await expect(app.message).toHaveValue("For the first");
  await app.page.reload();
  await expect(app.message).toHaveValue("For the first");
  await app.sidebar.getByRole("listitem").first().click();
  await expect(app.message).toHaveValue("For the second");
});
