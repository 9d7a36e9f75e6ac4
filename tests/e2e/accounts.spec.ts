import { type App, expect, test } from "./app";

async function startOn(app: App, provider: RegExp) {
  await app.page.keyboard.press("Control+n");
  await app.dialog.getByRole("radio", { name: provider }).check();
  await app.button("Start session").click();
  await expect(app.dialog).toBeHidden();
}

test("a missing key leads to its field, and a key that can't be kept is not lost", async ({ app, box }) => {
  await app.open();
  await startOn(app, /^GLM Needs setting up/);
  await app.send("Hello there");
  await expect(app.toast).toContainText("GLM needs an API key");
  await expect(app.message).toHaveValue("Hello there");
  await app.toast.getByRole("button", { name: "Open Settings" }).click();

  const form = app.dialog.getByRole("form", { name: "GLM" });
  await expect(form.getByLabel("API key")).toBeFocused();
  await app.accessible();
  await form.getByLabel("API key").fill("sk-secret");
  await form.getByLabel("Endpoint").fill(box.url);
  await form.getByRole("button", { name: "Save and test" }).click();
  // The test's desktop has no keyring.
  await expect(form.getByRole("alert")).toContainText("start Asides with the key in ZAI_API_KEY");
  await expect(form.getByLabel("API key")).toHaveValue("sk-secret");
  expect(await box.requests()).toEqual([]);
});

test("a vendor is edited and tested, and then runs a session and an aside", async ({ app, box, page }) => {
  box.env.DEEPSEEK_API_KEY = "sk-secret";
  await app.open();
  await page.keyboard.press("Control+k");
  await page.getByRole("combobox").fill("deepseek");
  await page.getByRole("option", { name: /Accounts/ }).click();
  await app.dialog.getByText("Key from DEEPSEEK_API_KEY").click();

  const form = app.dialog.getByRole("form", { name: "DeepSeek" });
  await form.getByLabel("Endpoint").fill(box.url);
  await form.getByRole("button", { name: "Add model" }).click();
  await form.getByLabel("Id of model 3").fill("deepseek-next");
  await form.getByLabel("Input price of deepseek-next").fill("0,50");
  await form.getByRole("button", { name: "Make deepseek-next the default" }).click();
  await form.getByRole("button", { name: "Save", exact: true }).click();
  await expect(form.getByRole("alert")).toContainText("The output price of deepseek-next");
  await form.getByLabel("Output price of deepseek-next").fill("2");
  await form.getByRole("button", { name: "Save and test" }).click();
  await expect(form.getByRole("alert")).toContainText("DEEPSEEK_API_KEY isn't sent to");
  expect(await box.requests()).toEqual([]);
  await app.accessible();
  await app.button("Allow key").click();
  await expect(app.button("Allow key")).toBeHidden();
  await app.button("Test connection").click();
  await expect(form.getByRole("status")).toContainText("Connected");
  await form.getByLabel("API key").fill("another");
  await expect(form.getByRole("status")).toBeEmpty();
  await app.button("Discard edits").click();
  await expect(form.getByLabel("Input price of deepseek-next")).toHaveValue("0.50");

  await page.setViewportSize({ width: 380, height: 780 });
  await app.accessible();
  expect(await form.evaluate((element) => element.scrollWidth - element.clientWidth)).toBe(0);
  await page.setViewportSize({ width: 1180, height: 780 });
  await page.keyboard.press("Escape");

  await startOn(app, /^DeepSeek Ready/);
  await app.turn("Hello there", "Hello back.");
  await app.ask("Why?", "Because.");
  expect((await box.requests()).map(({ model }) => model)).toEqual(Array(3).fill("deepseek-next"));
  expect(await page.content()).not.toContain("sk-secret");
});

test("an agent that is missing says how to get it, and its asides are refused with the draft kept", async ({ app }) => {
  await app.open();
  await app.page.keyboard.press("Control+n");
  await app.dialog.getByRole("radio", { name: /^Codex Not installed/ }).check();
  await expect(app.dialog).toContainText("npm install -g @openai/codex");
  await app.button("Start session").click();
  await expect(app.dialog).toBeHidden();
  await app.send("/btw Why?");
  await expect(app.toast).toContainText("Codex sessions don't support asides — send a regular message instead.");
  await expect(app.message).toHaveValue(/Why\?/);
  await expect(app.asides).toHaveCount(0);
});

test("unsaved edits of an account outlast the tab and the dialog", async ({ app, page }) => {
  await app.launch();
  await app.button("Settings").click();
  await page.getByRole("tab", { name: "Accounts" }).click();
  await app.dialog.getByText("Kimi", { exact: true }).click();
  const form = app.dialog.getByRole("form", { name: "Kimi" });
  await form.getByLabel("API key").fill("half a key");
  await form.getByLabel("Id of model 1").fill("kimi-next");
  await page.getByRole("tab", { name: "Advanced" }).click();
  await page.keyboard.press("Escape");
  await app.button("Settings").click();
  await page.getByRole("tab", { name: "Accounts" }).click();
  await expect(app.dialog.getByText("Unsaved changes")).toBeVisible();
  await expect(form.getByLabel("API key")).toHaveValue("half a key");
  await expect(form.getByLabel("Id of model 1")).toHaveValue("kimi-next");
});

test("an error goes with its cause: a mended account, a better file, or leaving the session", async ({
  app,
  box,
  page,
}) => {
  await app.open();
  const picker = page.locator("input[type=file]");
  await picker.setInputFiles(box.write("empty.txt", ""));
  await expect(app.toast).toContainText("is empty");
  await picker.setInputFiles(box.write("full.txt", "words"));
  await expect(app.toast).toBeEmpty();
  await picker.setInputFiles(box.write("empty.txt", ""));
  await expect(app.toast).toContainText("is empty");
  await startOn(app, /^GLM Needs setting up/);
  await expect(app.toast).toBeEmpty();

  await app.send("Hello there");
  await expect(app.toast).toContainText("GLM needs an API key");
  await app.button("Settings").click();
  await page.getByRole("tab", { name: "Accounts" }).click();
  await app.dialog.getByRole("form", { name: "GLM" }).getByLabel("Endpoint").fill(box.url);
  await app.button("Save").click();
  await expect(page.locator("[data-toasts]")).toBeEmpty();
});
