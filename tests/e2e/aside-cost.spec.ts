import { call } from "../harness/sandbox";
import { expect, test } from "./app";

const OVER_CAP =
  /This aside would cost about \$[\d.]+ just to re-read this conversation, which is over your \$[\d.]+ aside cost cap\./;

test("the price shows before asking, the bill after, and the header breaks it out", async ({ app, page }) => {
  await app.begin();
  await app.option("Aside Mode");
  await expect(page.getByText(/^about \$0\.\d+, cached for \d+ more min$/)).toBeVisible();
  await expect(page.locator("header")).not.toContainText("asides");
  await app.ask("How much?", "Not much.");
  await expect(app.asides).toContainText(/\$0\.\d+ · [\d.]+k in, \d+ out · 9\d% cached · [\d.]+ s/);
  await expect(page.locator("header")).toContainText(/\$0\.\d+ incl\. \$0\.\d+ asides/);

  await app.bound("UpdateSettings", { asideCostCapUsd: 0.001 });
  await expect(page.getByText("over your $0.001 cap")).toBeVisible();
});

test("a cache that was counted on and missed is owned up to", async ({ app, box, page }) => {
  await app.begin();
  await box.forgetCache();
  await app.ask("Cold?", "Cold.");
  await expect(app.asides).toContainText("the provider did not use it");
  await app.option("Aside Mode");
  await expect(page.getByText(/^about \$/)).not.toContainText("cached for");
});

test("over the cap nothing is sent or stored, and Open Settings lands on the cap", async ({ app, box, page }) => {
  await app.begin();
  await app.bound("UpdateSettings", { asideCostCapUsd: 0.0001 });
  await app.option("Aside Mode");
  await box.on("Too dear?", "Affordable now.");
  await app.send("Too dear?");
  await expect(app.toast).toContainText(OVER_CAP);
  await expect(app.message).toHaveValue("Too dear?");
  await expect(app.asides).toHaveCount(0);
  expect(await box.requests()).toHaveLength(1);
  await app.accessible();

  await app.button("Open Settings").click();
  await expect(page.getByLabel("Aside cost cap")).toBeFocused();
  await page.keyboard.type("0");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Escape");
  await expect(app.message).toBeFocused();
  await expect(page.getByText(/^about \$/)).not.toContainText("over your");
  await page.keyboard.press("Enter");
  await app.answered("Affordable now.");
});

test("a refused one-shot stays a side question, and Send once anyway sends it once", async ({ app, box }) => {
  await app.begin();
  await app.bound("UpdateSettings", { asideCostCapUsd: 0.001 });
  await box.on("Worth it?", "Yes.");
  await app.message.fill("Worth it?");
  await app.holdSend();
  await app.item("Send as aside").click();
  await expect(app.toast).toContainText(OVER_CAP);
  await expect(app.message).toHaveValue("Worth it?");
  await expect(app.button("Back to main chat")).toBeVisible();

  await app.button("Send once anyway").click();
  await app.answered("Yes.");
  await expect(app.message).toHaveValue("");
  await expect(app.button("Back to main chat")).toBeHidden();
  await app.send("/btw Again?");
  await expect(app.toast).toContainText(OVER_CAP);
  await expect(app.message).toHaveValue("/btw Again?");
});

test("a cheaper model is offered, and the answer names it", async ({ app, box }) => {
  await app.begin();
  await box.forgetCache();
  await app.ask("Cold?", "Cold.");
  const { usd } = await app.bound("EstimateAside", { sessionId: await app.sessionId(), text: "" });
  await app.bound("UpdateSettings", { asideCostCapUsd: usd * 0.9 });
  await box.on("Cheaper?", "Much.");
  await app.send("/btw Cheaper?");
  await app.button(/^Ask .+ for about \$/).click();
  await app.answered("Much.");
  const { model } = await box.request("Cheaper?");
  expect(model).not.toBe((await box.request("Hello there")).model);
  await expect(app.asides.last()).toContainText(/Answered by \S/);
});

test("an answer that runs into the cap is kept, with a note and no pop-up", async ({ app, box }) => {
  await app.begin();
  await app.bound("UpdateSettings", { asideCostCapUsd: 0.08 });
  await box.on("Go on", { text: "The start.\n\n", endless: true, chunk: 2000 });
  await app.send("/btw Go on");
  await app.sees("The aside hit a snag, but the answer above was kept.");
  await expect(app.asides).toContainText("The start.");
  await expect(app.message).toHaveValue("");
  await expect(app.toast).toBeEmpty();
});

test("a budget spent before any answer is a refusal that gives the question back", async ({ app, box }) => {
  await app.begin();
  await app.bound("UpdateSettings", { asideCostCapUsd: 0.05 });
  await box.on("Dig", call("Read", { file_path: box.write("notes.txt", "some words to read\n".repeat(200)) }));
  await app.send("/btw Dig");
  await expect(app.toast).toContainText(
    "Aside exceeded the $0.05 cost cap before answering. Raise it in Settings → Sessions → Aside cost cap",
  );
  await expect(app.button("Open Settings")).toBeVisible();
  await expect(app.message).toHaveValue("/btw Dig");
});
