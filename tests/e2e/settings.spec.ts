import { expect, test } from "./app";

test("Ctrl+K finds the aside settings by every keyword, and jumps to the control", async ({ app, page }) => {
  await app.launch();
  await expect(app.button("Open a folder")).toBeVisible();
  const [hide, cap] = ["Hide asides by default", "Aside cost cap"];
  const wanted = {
    aside: [hide, cap],
    sidechain: [hide, cap],
    collapse: [hide],
    hide: [hide],
    cost: [cap],
    budget: [cap],
    cap: [cap],
  };
  for (const [keyword, labels] of Object.entries(wanted)) {
    await page.keyboard.press("Control+k");
    await page.getByRole("combobox").fill(keyword);
    for (const name of labels) await expect(page.getByRole("option", { name })).toBeVisible();
    await page.keyboard.press("Enter");
    await expect(page.getByLabel(labels[0])).toBeFocused();
    await page.keyboard.press("Escape");
    await expect(app.dialog).toBeHidden();
  }
});

test("the cap takes an amount however it is written, and bad input changes nothing", async ({ app, page }) => {
  await app.launch();
  await app.button("Settings").click();
  const field = page.getByLabel("Aside cost cap");
  const stored = async () => (await app.bound("GetSettings")).asideCostCapUsd;
  await expect(field).toHaveValue("0.50");
  for (const [typed, usd] of [
    ["0.6", 0.6],
    [".7", 0.7],
    ["$0.80", 0.8],
    ["0,90", 0.9],
  ] as const) {
    await field.fill(typed);
    await field.press("Enter");
    await expect(field).toHaveValue(usd.toFixed(2));
    await expect.poll(stored).toBe(usd);
  }
  for (const [typed, reason] of [
    ["-1", "can't be negative"],
    ["lots", "isn't an amount"],
    ["", "isn't an amount"],
  ]) {
    await field.fill(typed);
    await field.press("Enter");
    await expect(app.dialog.getByRole("alert")).toContainText(reason);
    expect(await stored()).toBe(0.9);
  }
});

test("with asides hidden by default, a new one lands folded", async ({ app, box, page }) => {
  await app.begin();
  await app.button("Settings").click();
  await page.getByRole("switch", { name: "Hide asides by default" }).click();
  await app.button("Close").click();
  await box.on("Peek", "Boo.");
  await app.send("/btw Peek");
  await app.button("1 aside — click to expand").click();
  await app.answered("Boo.");
});

test("the other settings are stored, and a bad crash report address is refused", async ({ app, page }) => {
  await app.launch();
  await app.button("Settings").click();
  await page.getByRole("tab", { name: "Notifications" }).click();
  await page.getByLabel("Desktop notifications").click();
  await page.getByRole("tab", { name: "Advanced" }).click();
  await page.getByLabel("Control server").click();
  await page.getByLabel("Send crash reports").click();
  await page.getByLabel("Crash report address").fill("nonsense");
  await page.keyboard.press("Enter");
  await expect(app.dialog.getByRole("alert")).toContainText("That isn't a Sentry DSN.");
  expect(await app.bound("GetSettings")).toMatchObject({
    notificationsEnabled: false,
    controlServerEnabled: true,
    crashReportsEnabled: true,
    crashReportsDsn: "",
  });
});

test("Escape leaves the cap as it was, and Close saves it", async ({ app, page }) => {
  await app.launch();
  const field = page.getByLabel("Aside cost cap");
  await app.button("Settings").click();
  await field.fill("0");
  await page.keyboard.press("Escape");
  await app.button("Settings").click();
  await expect(field).toHaveValue("0.50");
  expect((await app.bound("GetSettings")).asideCostCapUsd).toBe(0.5);
  await field.fill("2");
  await app.button("Close").click();
  await expect.poll(async () => (await app.bound("GetSettings")).asideCostCapUsd).toBe(2);
});
