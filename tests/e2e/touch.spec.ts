import { call } from "../harness/sandbox";
import { expect, test } from "./app";

test.use({ viewport: { width: 380, height: 720 }, hasTouch: true, isMobile: true });

/** Names the controls that reach beyond the window's sides. */
const overflowing = (page) =>
  page
    .locator("button:visible, input:visible, textarea:visible")
    .evaluateAll((all) =>
      all
        .filter((each) => each.getBoundingClientRect().right > innerWidth || each.getBoundingClientRect().left < 0)
        .map((each) => each.outerHTML),
    );

test("at 380 px, aside mode is entered and left by touch", async ({ app, box, page }) => {
  await app.begin();
  await app.button("Session options").tap();
  await app.item("Aside Mode").tap();
  await box.on("By touch", "Touched.");
  await app.message.fill("By touch");
  await app.button("Send").tap();
  await app.answered("Touched.");
  expect(await overflowing(page)).toEqual([]);
  await app.accessible();
  await app.button("Back to main chat").tap();
  await expect(app.button("Back to main chat")).toBeHidden();
});

test("a finger held on Send opens the menu, and lifting it sends nothing", async ({ app, box, page }) => {
  await app.begin();
  await box.on("Held", "Aside by touch.");
  await app.message.fill("Held");
  const { x, y } = await app.button("Send").boundingBox();
  const screen = await page.context().newCDPSession(page);
  await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: x + 10, y: y + 10 }] });
  await expect(app.item("Send as aside")).toBeVisible();
  await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await app.item("Send as aside").tap();
  await app.answered("Aside by touch.");
  expect(await box.requests()).toHaveLength(2);
});

test("at 380 px, a prompt, the sidebar and Settings all fit", async ({ app, box, page }) => {
  await app.open();
  await box.on(
    "Write",
    call("Write", { file_path: `${box.project}/a/rather/long/path/to/a/new/file.txt`, content: "wide ".repeat(80) }),
    "Written.",
  );
  await app.send("Write");
  await expect(app.button("Allow once")).toBeInViewport();
  expect(await overflowing(page)).toEqual([]);
  await app.button("Allow once").tap();
  await app.sees("Written.");

  await expect(app.sidebar).toBeHidden();
  await app.button("Show sessions").tap();
  await app.accessible();
  await app.button("Settings").tap();
  await expect(page.getByLabel("Aside cost cap")).toBeInViewport();
  expect(await overflowing(page)).toEqual([]);
  await app.accessible();
});
