import { AMBER, expect, test } from "./app";

test("an aside sees the main thread, and the next main turn never learns of it", async ({ app, box }) => {
  await app.begin();
  await app.option("Aside Mode");
  await expect(app.message).toBeFocused();
  await expect(app.message).toHaveCSS("border-top-color", AMBER);
  await expect(app.button("Send")).toHaveCSS("background-color", AMBER);

  await box.on("What is a quokka?", "A small **marsupial**.");
  await app.message.fill("What is a quokka?");
  await app.button("Send").click();
  await app.answered("A small marsupial.");
  await expect(app.asides).toHaveCSS("border-left-style", "dashed");
  await expect(app.asides.getByText("ASIDE", { exact: true })).toHaveCount(2);
  expect((await box.request("quokka")).body).toContain("Hello back.");

  await app.button("Back to main chat").click();
  await app.turn("Carry on", "Carrying on.");
  expect((await box.request("Carry on")).body).not.toMatch(/quokka|marsupial/);
});

test("aside mode is sticky, follow-ups know the earlier asides, and there are three ways out", async ({ app, box }) => {
  await app.begin();
  await app.option("Aside Mode");
  await app.turn("First question", "First answer.");
  await app.answered("First answer.");
  await box.on("And why?", "Because.");
  await app.message.fill("And why?");
  await app.message.press("Control+Enter");
  await app.answered("Because.");
  await expect(app.asides).toHaveCount(2);
  expect((await box.request("And why?")).body).toContain("First answer.");

  const exits = [
    () => app.button("Back to main chat").click(),
    () => app.message.press("Escape"),
    () => app.option("Aside Mode"),
  ];
  for (const exit of exits) {
    await expect(app.button("Back to main chat")).toBeVisible();
    await exit();
    await expect(app.button("Back to main chat")).toBeHidden();
    await expect(app.message).not.toHaveCSS("border-top-color", AMBER);
    await app.message.press("Control+b");
    await expect(app.button("Back to main chat")).toBeHidden();
    await app.option("Aside Mode");
  }
});

test("holding Send offers a priced one-shot aside, and letting go sends nothing", async ({ app, box, page }) => {
  await app.begin();
  await box.on("Just once", "Once only.");
  await app.message.fill("Just once");
  await app.holdSend();
  await expect(app.item("Send Later")).toBeVisible();
  await expect(app.item("Send as aside")).toContainText(/about \$0\.\d+, cached for \d+ more min/);
  await expect(app.message).toHaveValue("Just once");
  await app.item("Send as aside").click();
  await app.answered("Once only.");
  await expect(app.button("Back to main chat")).toBeHidden();
  await expect(app.button("Send")).not.toHaveCSS("background-color", AMBER);
  await expect(app.message).toBeFocused();

  await box.on("By keyboard", "Also once.");
  await app.message.fill("By keyboard");
  await app.button("Send").press("ArrowUp");
  await expect(app.item("Send as aside")).toBeFocused();
  await page.keyboard.press("Enter");
  await app.answered("Also once.");

  await app.message.fill("Main again");
  await app.button("Send").click();
  expect((await box.request("Main again")).body).not.toMatch(/Just once|By keyboard/);
});

test("/btw never reaches the main thread, even while a turn runs and others queue", async ({ app, box, page }) => {
  await app.begin();
  await box.on("Long job", { text: "Started.", gate: "job" });
  await app.send("Long job");
  await app.sees("Started.");
  await app.send("Queued follow-up");
  await app.ask("side matter", "Side answer.");
  expect((await box.request("side matter")).prompt).not.toContain("/btw");

  await app.option("Aside Mode");
  await expect(page.getByText("Main chat is working")).toBeVisible();
  await box.release("job");
  expect((await box.request("Queued follow-up")).body).not.toMatch(/side matter|Side answer/);
  await expect(page.getByText("Main chat is done")).toBeVisible();
});

test("Shift+Enter breaks the line, and an input method's Enter and Escape do nothing", async ({ app, box }) => {
  await app.begin();
  await app.option("Aside Mode");
  await app.message.fill("one");
  await app.message.press("Shift+Enter");
  await app.message.pressSequentially("two");

  // As WebKit sends them: during the composition, and again just after its end.
  await app.message.evaluate((field) => {
    for (const key of ["Enter", "Escape"]) {
      const press = (more) =>
        field.dispatchEvent(new KeyboardEvent("keydown", { key, keyCode: 229, bubbles: true, ...more }));
      press({ isComposing: true });
      field.dispatchEvent(new CompositionEvent("compositionend", { bubbles: true }));
      press({});
    }
  });
  await expect(app.message).toHaveValue("one\ntwo");
  await expect(app.button("Back to main chat")).toBeVisible();

  // Some input methods give a real Enter the same code.
  await expect(async () => {
    await app.message.dispatchEvent("keydown", { key: "Enter", keyCode: 229 });
    expect(await app.message.inputValue()).toBe("");
  }).toPass();
  await box.request("one\ntwo");
});

test("asides fold once the main thread moves on, open on a click, and fold again on reopening", async ({ app }) => {
  await app.begin();
  await app.ask("one?", "Uno.");
  await app.turn("Second turn", "Fine.");
  await expect(app.button("1 aside — click to expand")).toBeVisible();
  await app.ask("two?", "Dos.");
  await app.ask("three?", "Tres.");
  await app.turn("Third turn", "Good.");
  await expect(app.asides).toHaveCount(0);

  await app.button("2 asides — click to expand").click();
  await expect(app.asides).toHaveCount(2);
  await app.button(/2 asides — click to collapse/).click();
  await expect(app.asides).toHaveCount(0);

  await app.button("1 aside — click to expand").click();
  await app.sees("Uno.");
  await app.newSession();
  await app.sidebar.getByRole("button", { name: "Hello there" }).click();
  await expect(app.button("1 aside — click to expand")).toBeVisible();
});

test("several asides run at once, each bound for where it was sent, and one can be stopped", async ({ app, box }) => {
  await app.begin();
  await box.on("slow one", { text: "Half of one.", gate: "never" });
  await box.on("slow two", { text: "All of two.", gate: "two" });
  await app.option("Aside Mode");
  await app.send("slow one");
  await app.send("slow two");
  await app.message.press("Escape");
  await app.sees("Half of one.");
  await app.sees("All of two.");

  await app.turn("Meanwhile", "Main goes on.");
  expect((await box.request("Meanwhile")).body).not.toMatch(/slow one|slow two/);
  await app.button("2 asides — click to expand (still answering)").click();
  await box.release("two");
  await app.answered("All of two.");
  await app.button("Stop aside").click();
  await app.answered("Half of one.");
  await expect(app.asides.first()).toContainText("Stopped");
  await expect(app.toast).toBeEmpty();
  await expect(app.message).toHaveValue("");
});

test("a side question that was being typed is still one after a restart", async ({ app }) => {
  await app.begin();
  await app.option("Aside Mode");
  await app.message.fill("Half a thought");
  await expect.poll(async () => (await app.bound("Draft", await app.sessionId())).text).toBe("Half a thought");
  await app.quit();
  await app.launch();
  await expect(app.message).toHaveValue("Half a thought");
  await expect(app.button("Back to main chat")).toBeVisible();
  await app.newSession();
  await expect(app.button("Back to main chat")).toBeHidden();
  await expect(app.message).toHaveValue("");
});
