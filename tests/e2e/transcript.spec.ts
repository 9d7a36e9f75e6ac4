import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { program } from "../harness/programs";
import { call, PLAN_FILE } from "../harness/sandbox";
import { expect, test } from "./app";

test("Markdown has tables and coloured code to copy, and thinking is folded", async ({ app, box, page }) => {
  await app.open();
  await box.on("Show", {
    thinking: "Let me ponder.",
    text: "| A | B |\n|---|---|\n| 1 | 2 |\n\n- [x] done\n\n```go\nfunc main() {}\n```",
  });
  await app.send("Show");
  await expect(page.getByRole("cell", { name: "2" })).toBeVisible();
  await expect(page.locator("pre span").filter({ hasText: "func" })).toHaveAttribute("style", /keyword/);
  await app.button("Copy code").click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe("func main() {}");
  await app.sees("Let me ponder.");
  await app.button("Thought").click();
  await app.sees("Let me ponder.");
  await app.accessible();
});

test("model text stays text: no HTML, no image loads, and only web links, opened outside", async ({
  app,
  box,
  page,
}) => {
  await app.open();
  const loads: string[] = [];
  page.on("request", (request) => request.url().startsWith(box.url) && loads.push(request.url()));
  await box.on(
    "Show",
    `<b>bold</b> <img src="${box.url}/a.png">\n\n![chart](${box.url}/b.png) [file](file:///notes) [site](${box.url}/site)`,
  );
  await app.send("Show");
  await expect(app.log.getByRole("link")).toHaveText(["Image: chart", "site"]);
  await app.sees("<b>bold</b>");
  await expect(app.log.locator("img, b")).toHaveCount(0);

  await page.evaluate(() => {
    window.go.main.App.OpenLink = async (address) => {
      window.opened = address;
    };
  });
  await app.log.getByRole("link", { name: "site" }).click();
  expect(await page.evaluate(() => window.opened)).toBe(`${box.url}/site`);
  expect(loads).toEqual([]);
});

test("a prompt shows its command, and can be denied with a note, allowed once or allowed for the session", async ({
  app,
  box,
  page,
}) => {
  await app.open();
  const made = join(box.project, "made");
  await box.on("Make", call("Bash", { command: "touch made" }), "Over.");
  await app.send("Make it");
  await expect(page.getByRole("group", { name: "Run this command?" })).toContainText("touch made");
  await app.accessible();
  await page.getByLabel("Or say what to do instead").fill("Not yet, please");
  await page.keyboard.press("Enter");
  await app.idle();
  expect((await box.request("Make it")).body).toContain("Not yet, please");
  expect(existsSync(made)).toBe(false);

  for (const verdict of ["Allow once", "Allow for this session"]) {
    await app.send(`Make it: ${verdict}`);
    await app.button(verdict).click();
    await app.idle();
    expect(existsSync(made)).toBe(true);
  }
  await box.on("Unasked", call("Bash", { command: "touch made" }), "No prompt.");
  await app.send("Unasked");
  await app.sees("No prompt.");
});

test("reads, edits and subagents each get their card", async ({ app, box, page }) => {
  await app.open();
  const file_path = box.write("src/a.txt", "one\ntwo\n");
  await box.on("Look inside", call("Read", { file_path }), "Nested finding.");
  await box.on(
    "Change",
    call("Read", { file_path }),
    call("Edit", { file_path, old_string: "two", new_string: "three" }),
    call("Agent", {
      description: "Survey the code",
      prompt: "Look inside",
      subagent_type: "general-purpose",
      run_in_background: false,
    }),
    "Changed.",
  );
  await app.send("Change");
  await expect(page.getByRole("group", { name: "Changes to src/a.txt" })).toContainText(/-two.*\+three/);
  await app.button("Allow once").click();
  await app.sees("Changed.");
  expect(readFileSync(file_path, "utf8")).toBe("one\nthree\n");

  await expect(app.button(/^Read src/)).toHaveCount(1);
  await app.button(/^Edit src\/a.txt \+1 −1/).click();
  await app.button(/^Subagent Survey the code/).click();
  await expect(app.button(/^Read src/)).toHaveCount(2);
  await app
    .button(/^Read src/)
    .first()
    .click();
  await expect(page.getByRole("group", { name: "Output" }).first()).toContainText("one");
  await app.accessible();
});

test("a prompt can be approved from the keyboard, but not by typing", async ({ app, box, page }) => {
  await app.open();
  await box.on("Make", call("Bash", { command: "touch made" }), "Made.");
  await app.send("Make it");
  await expect(app.button("Allow once")).toBeVisible();
  await expect(app.message).toBeFocused();
  await page.keyboard.press("Control+j");
  await page.keyboard.press("Enter");
  await app.sees("Made.");
  await expect(app.message).toBeFocused();
});

test("the to-do list shows how far the agent has come", async ({ app, box }) => {
  box.env.CLAUDE_CODE_ENABLE_TODO_TOOLS = "1";
  await app.open();
  const add = (subject) => call("TaskCreate", { subject, description: subject });
  await box.on(
    "Work",
    add("Survey"),
    add("Mend"),
    call("TaskUpdate", { taskId: "1", status: "completed" }),
    "Halfway.",
  );
  await app.send("Work");
  await app.sees("Halfway.");
  await expect(app.log.getByRole("list")).toHaveCount(1);
  await expect(app.log.getByRole("list")).toMatchAriaSnapshot(`
    - listitem:
      - img "Done"
      - text: Survey
    - listitem:
      - img "To do"
      - text: Mend
  `);
});

test("a background job is shown between turns, and can be stopped", async ({ app, box }) => {
  await app.open();
  await box.on("Serve", call("Bash", { command: "sleep 600", run_in_background: true }), "Serving.");
  await app.send("Serve");
  await app.sees("1 background job running");
  await app.button("Stop jobs").click();
  await expect(app.log.getByText("background job running")).toBeHidden();
});

test("Markdown nested beyond all reason leaves the window standing", async ({ app, box }) => {
  await app.open();
  await box.on("Nest", { text: `${">".repeat(20_000)} deep\n\nStill here.`, chunk: 1 << 20 });
  await app.send("Nest");
  await app.sees("Still here.");
  await app.turn("And now?", "Fine.");
});

test("a long result comes clipped, and whole on request", async ({ app, box, page }) => {
  await app.open();
  await box.on(
    "Read it",
    call("Read", { file_path: box.write("long.txt", `${"a line of text\n".repeat(1200)}the last line\n`) }),
    "Read.",
  );
  await app.send("Read it");
  await app.sees("Read.");
  await app.button(/^Read long/).click();
  await app.button("Show all").click();
  await expect(app.button("Show all")).toBeHidden();
  await app.button("Copy output").click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain("the last line");
});

test("a question card can be answered or dismissed", async ({ app, box, page }) => {
  await app.open();
  const options = ["Red", "Blue"].map((label) => ({ label, description: `Paint it ${label}` }));
  await box.on(
    "Paint",
    call("AskUserQuestion", {
      questions: [{ question: "Which colour?", header: "Colour", options, multiSelect: false }],
    }),
    "Noted.",
  );
  await app.send("Paint once");
  await page.getByRole("radio", { name: "Blue" }).check();
  await app.accessible();
  await app.button("Answer").click();
  await app.idle();
  expect((await box.request("Paint once")).body).toMatch(/Which colour\?\\"=\\"Blue/);

  await app.send("Paint twice");
  await app.log.getByRole("button", { name: "Dismiss" }).click();
  await expect(page.getByRole("radio")).toHaveCount(0);
  await app.idle();
});

test("a plan can be sent back, then approved", async ({ app, box, page }) => {
  await app.open();
  await app.button(/^Permission mode/).click();
  await page.getByRole("menuitemradio", { name: /plan/i }).click();
  await expect(app.button(/^Permission mode: plan/i)).toBeVisible();
  const propose = (content) => [call("Write", { file_path: PLAN_FILE, content }), call("ExitPlanMode", {})];
  await box.on("Plan it", ...propose("Do **everything**"), ...propose("Do less"), "Under way.");
  await app.send("Plan it");
  await page.getByLabel("What should change?").fill("Too much");
  await app.button("Keep planning").click();
  await expect(page.getByRole("group", { name: "Go ahead with this plan?" })).toContainText("Do less");
  await app.button("Approve and accept edits").click();
  await app.sees("Under way.");
  expect((await box.request("Plan it")).body).toContain("Too much");
  await expect(app.button(/^Permission mode: accept/i)).toBeVisible();
});

test("retries, failures and compaction are visible", async ({ app, box }) => {
  await app.begin();
  await app.send("/compact");
  await expect(app.log).toContainText(/compacted/i);
  await app.idle();
  await box.on("Broken", { status: 400, error: "That will not do." });
  await app.send("Broken");
  await app.sees("That will not do.");
  await box.on("Busy", { status: 429, error: "Slow down." });
  await app.send("Busy");
  await expect(app.log.getByRole("status")).toContainText(/retry|again/i);
});

test("a stopped turn and one cut off by a crash keep their text, and say so", async ({ app, box }) => {
  await app.open();
  await box.on("First", { text: "Partly said.", gate: "never" });
  await app.send("First");
  await app.sees("Partly said.");
  await app.button("Stop").click();
  await app.sees("Stopped");
  await box.on("Second", { text: "Cut off.", gate: "never" });
  await app.send("Second");
  await app.sees("Cut off.");
  await app.quit("SIGKILL");
  await app.launch();
  await app.sees("Partly said.");
  await app.sees("Interrupted");
});

test("the view follows the stream until the user scrolls up, and then holds still", async ({ app, box, page }) => {
  await app.open();
  const paragraphs = (word) => Array.from({ length: 50 }, (_, index) => `${word} ${index}.`).join("\n\n");
  const read = call("Read", { file_path: box.write("a.txt", "a") }, paragraphs("Early"));
  await box.on("Write", { ...read, gate: "more" }, { text: paragraphs("Late"), pauseMillis: 5 });
  await app.send("Write");
  await expect(page.getByText("Early 49.")).toBeInViewport();

  await app.log.hover();
  await page.mouse.wheel(0, -500);
  await expect(page.getByText("Early 49.")).not.toBeInViewport();
  await expect(app.button("Go to latest")).toBeVisible();
  const before = await page.getByText("Early 25.").boundingBox();
  await box.release("more");
  await app.idle();
  expect(await page.getByText("Early 25.").boundingBox()).toEqual(before);
  await app.button("Go to latest").click();
  await expect(page.getByText("Late 49.")).toBeInViewport();
});

test("a turn of many hundred rows is followed to its end, and its start can still be reached", async ({
  app,
  box,
  page,
}) => {
  await app.open();
  const round = (first) => ({
    tools: Array.from({ length: 50 }, (_, index) => ({
      name: "Read",
      input: { file_path: box.write(`${first + index}.txt`, "text") },
    })),
  });
  await box.on("Read them all", ...Array.from({ length: 12 }, (_, index) => round(50 * index)), "All read.");
  await app.send("Read them all");
  await expect(page.getByText("All read.")).toBeInViewport({ timeout: 60_000 });
  await page.evaluate(() => {
    const read = window.go.main.App.Messages;
    window.go.main.App.Messages = (...args) => {
      window.readAgain = true;
      return read(...args);
    };
  });
  await expect(async () => {
    await app.log.evaluate((log) => log.scrollTo(0, 0));
    expect(await app.log.getByText("Read them all").count()).toBe(1);
  }).toPass({ intervals: [100] });
  expect(await page.evaluate(() => window.readAgain), "the oldest rows had been let go").toBe(true);
});

test("a very long session opens at its end, holds few rows, and pages both ways from a search hit", async ({
  app,
  box,
  page,
}) => {
  execFileSync(program("seed"), ["-data", box.data, "-folder", box.project, "5000"]);
  await app.launch();
  await expect(page.getByText("End of session 1.")).toBeInViewport();
  expect(await app.log.locator("*").count()).toBeLessThan(2000);

  await page.keyboard.press("Control+k");
  await page.getByRole("combobox").fill("landmark2500");
  await page.getByRole("option").click();
  await expect(app.log.getByText("landmark2500")).toBeInViewport();
  await app.log.hover();
  for (const [word, step] of [
    ["landmark2400", -400],
    ["landmark2600", 400],
  ] as const) {
    await expect(async () => {
      await page.mouse.wheel(0, step);
      expect(await app.log.getByText(word).count()).toBe(1);
    }).toPass({ intervals: [20] });
  }
  await app.button("Go to latest").click();
  await expect(page.getByText("End of session 1.")).toBeInViewport();
});
