import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { call } from "../harness/sandbox";
import { expect, test } from "./app";

const SOURCE = "function total(items) {\n  let sum = 0;\n  for (const item of items) sum += item;\n  return sum;\n}\n";

test("an aside's changes come back as a diff, which outlasts a restart and a conflict", async ({ app, box, page }) => {
  const path = box.write("src/total.js", SOURCE);
  await app.begin();
  const command = "sed -i -e 2,3d -e 's/return sum/return items.reduce((a, b) => a + b, 0)/' src/total.js";
  await box.on("Simpler", call("Bash", { command: `${command}; printf '\\0' > logo.bin` }), "Yes, with reduce.");
  await app.send("/btw Simpler with reduce?");
  await app.button("Allow once").click();
  await app.answered("Yes, with reduce.");
  const changes = page.getByRole("group", { name: "Changes", exact: true });
  await expect(changes).toContainText("Changed 2 files in a private copy");
  await expect(changes).toContainText("logo.bin new, binary");
  await expect(changes.getByRole("group", { name: "Changes to src/total.js" })).toContainText("items.reduce");
  expect(readFileSync(path, "utf8")).toBe(SOURCE);
  await app.accessible();

  await app.turn("Carry on", "Carrying on.");
  await app.quit();
  await app.launch();
  const divider = app.button("1 aside — click to expand");
  await expect(divider.getByTitle("Has changes to apply or discard")).toBeVisible();
  await divider.click();
  box.write("src/total.js", SOURCE.replace("sum = 0", "sum = 1"));
  await app.button("Apply changes").click();
  await expect(changes.getByRole("alert")).toContainText("src/total.js: line 2 has changed since");
  expect(existsSync(join(box.project, "logo.bin"))).toBe(false);
  await app.accessible();

  box.write("src/total.js", `// Adds up.\n${SOURCE}`);
  await app.button("Apply changes").dblclick();
  await app.button("Applied the changes to 2 files").click();
  await expect(app.asides).toContainText("items.reduce");
  expect(readFileSync(path, "utf8")).toMatch(/^\/\/ Adds up.\nfunction total\(items\) {\n {2}return items.reduce/);
  await app.button(/^1 aside — click to collapse/).click();
  await expect(divider.getByTitle("Has changes to apply or discard")).toBeHidden();
});

test("changes can be discarded", async ({ app, box, page }) => {
  await app.begin();
  await box.on("Many", call("Bash", { command: "seq 40 | split -l 1" }), "Made them.");
  await app.option("Aside Mode");
  await app.send("Many files?");
  await app.button("Allow once").click();
  await app.button("Show more of the other 10").click();
  await expect(app.asides).toContainText("xbn");
  await expect(page.getByRole("note")).toBeHidden();
  await app.button("Discard changes").click();
  await expect(app.asides).toContainText("Discarded the changes to 40 files");
  await expect(app.button("Apply changes")).toBeHidden();
  await expect(app.message).toBeFocused();
  expect(existsSync(join(box.project, "xaa"))).toBe(false);
});

test("with no seal the aside bar says so, and an edit is real", async ({ app, box, page }) => {
  box.env.ASIDES_NO_SEAL = "1";
  await app.begin();
  await app.option("Aside Mode");
  await expect(page.getByRole("note")).toContainText("an aside here works on your real files");
  const path = join(box.project, "made.txt");
  await box.on("Jot", call("Write", { file_path: path, content: "jotted\n" }), "Written.");
  await app.send("Jot it down");
  await expect(app.asides).toContainText("the main agent will see the result");
  await app.accessible();
  await app.button("Allow once").click();
  await expect(app.asides).toContainText("This aside edited made.txt");
  expect(readFileSync(path, "utf8")).toBe("jotted\n");
});
