import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "@playwright/test";
import { test } from "../harness/fixtures";
import { program } from "../harness/programs";
import { RealWindow } from "./driver";

test("a second launch hands its folder to the first, and needs neither display nor database", async ({
  box,
  display,
}) => {
  const window = await RealWindow.open(box, display);
  try {
    await window.has("Import sessions");
    const folder = dirname(box.write("naïve folder/readme", ""));
    execFileSync(program("asides"), ["naïve folder"], { env: box.env, cwd: box.project });
    await window.has("Trust folder");
    expect((await window.bound("Boot")).sessions).toMatchObject([{ folder }]);
    execFileSync(program("asides"), ["missing"], { env: box.env, cwd: box.project });
    await window.sees("There is no folder at");
  } finally {
    await window.close();
  }
});

test("the native menus work, and the window and the session come back as they were left", async ({ box, display }) => {
  let window = await RealWindow.open(box, display, { args: [box.project] });
  const size = () => window.evaluate("[innerWidth, innerHeight]");
  try {
    await window.click("Trust folder");
    await window.lacks("Trust folder");
    await window.say("Remember me");
    await window.sees("Answer 1.");
    const id = await window.id();
    await window.run("xdotool", "windowsize", id, 900, 600, "windowmove", id, 120, 80);
    await window.until("innerWidth === 900");
    const before = [await size(), await window.place(window.control("Send"))];

    await window.run("xdotool", "mousemove", "--window", id, 15, 12, "click", 1);
    await window.key("Down", "Return");
    await window.until(`Boolean(document.querySelector("[role=dialog]"))`);
    await window.close();

    window = await RealWindow.open(box, display);
    await window.sees("Answer 1.");
    await expect.poll(async () => [await size(), await window.place(window.control("Send"))]).toEqual(before);
  } finally {
    await window.close();
  }
});

test("a damaged database is named on the first screen, and left as it is", async ({ box, display }) => {
  const [path, garbage] = [join(box.data, "asides.db"), "not a database ".repeat(500)];
  mkdirSync(box.data);
  writeFileSync(path, garbage);
  const window = await RealWindow.open(box, display);
  try {
    await window.sees("The database is damaged");
  } finally {
    await window.close();
  }
  expect(readFileSync(path, "utf8")).toBe(garbage);
});
