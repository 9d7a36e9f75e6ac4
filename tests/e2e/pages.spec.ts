import type { Page } from "@playwright/test";
import { expect, test } from "./app";

const composerOf = (page: Page) => page.getByRole("textbox", { name: "Message", exact: true });

/** Hands the page an event as the bridge does. */
const deliver = (page: Page, event: { name: string; epoch: string }) =>
  page.evaluate((event) => window.wails.EventsNotify(JSON.stringify({ name: event.name, data: [event] })), event);

test("a second page follows the draft, and a stale save goes on the shelf", async ({ app, page, context }) => {
  await app.open();
  const other = await context.newPage();
  await other.goto(page.url());
  await app.message.fill("Typed here");
  await expect(composerOf(other)).toHaveValue("Typed here");
  await composerOf(other).fill("Typed here, and there");
  await expect(app.message).toHaveValue("Typed here, and there");

  await app.bound("SaveDraft", await app.sessionId(), { text: "Typed out of reach", revision: 1 });
  await expect(page.getByText("Typed out of reach")).toBeVisible();
  await expect(app.message).toHaveValue("Typed here, and there");
});

test("an aside that fails later comes back once, and only the page that asked says so", async ({
  app,
  box,
  page,
  context,
}) => {
  await app.begin();
  const other = await context.newPage();
  await other.goto(page.url());
  await expect(composerOf(other)).toBeVisible();
  await box.on("Doomed", { status: 400, error: "No." });
  await app.send("/btw Doomed");
  await expect(app.toast).toContainText("Could not send aside");
  await expect(app.message).toHaveValue("/btw Doomed");
  // The draft comes back after the failure has been sent, so the other page has heard of both by now.
  await expect(composerOf(other)).toHaveValue("/btw Doomed");
  await expect(other.getByRole("region", { name: "Notifications" })).toBeEmpty();
  expect((await app.bound("Draft", await app.sessionId())).shelf).toEqual([]);
});

test("a page that falls behind or outlives a restart reloads, and keeps its typing", async ({ app, page }) => {
  await app.open();
  const { epoch } = await app.bound("Boot");
  for (const event of [
    { name: "app:behind", epoch },
    { name: "session:changed", epoch: "another run" },
  ]) {
    await app.message.fill(`Before ${event.name}`);
    await Promise.all([page.waitForEvent("load"), deliver(page, event)]);
    await expect(app.message).toHaveValue(`Before ${event.name}`);
  }
});
