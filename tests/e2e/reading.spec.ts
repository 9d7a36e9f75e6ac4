import { expect, test } from "./app";

test("right-to-left text runs from the right, and a Windows path is whole", async ({ app, box }) => {
  await app.open();
  const path = String.raw`C:\src\_out\.cache\log.txt`;
  await box.on(
    "אנא",
    `Written to ${path} today[^1].\n\n\`main\` נמצאת בקובץ app.go, בסוף.\n\n- פריט ראשון\n- פריט שני\n\n> ציטוט\n\n- [x] done\n- [ ] **not** yet\n\n| A | B |\n|:-:|--:|\n| 1 | 2 |\n\n[^1]: A note.`,
  );
  await app.send("אנא הסבר, please.");
  await app.sees("A note.");
  await app.sees(path);
  for (const text of ["אנא הסבר", "נמצאת", "פריט שני"])
    await expect(app.log.getByText(text)).toHaveCSS("direction", "rtl");
  await expect(app.log.getByText(path)).toHaveCSS("direction", "ltr");
  await app.accessible();
});

test("an upgrade that holds up the start says how far it has come", async ({ app, page }) => {
  // Start-up is held back, since a test's database upgrades at once.
  await page.addInitScript(() => {
    let bindings: typeof window.go;
    const held = { Boot: () => new Promise(() => {}), Upgrading: async () => ({ step: "backup", percent: 40 }) };
    Object.defineProperty(window, "go", {
      set: (value) => {
        bindings = value;
      },
      get: () => (bindings?.main?.App?.Upgrading ? { main: { App: { ...bindings.main.App, ...held } } } : bindings),
    });
  });
  await app.launch();
  await expect(page.getByRole("status")).toHaveText("Step 1 of 2: backing up, 40%");
  await app.accessible();
});
