import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { test as base } from "../harness/fixtures";
import { end, program } from "../harness/programs";
import { PNG } from "../harness/sandbox";
import { RealWindow } from "./driver";

const test = base.extend<{ window: RealWindow }>({
  window: async ({ box, display }, use) => {
    const window = await RealWindow.open(box, display, { args: [box.project] });
    try {
      await window.click("Trust folder");
      await window.lacks("Trust folder");
      await use(window);
    } finally {
      await window.close();
    }
  },
});

test("in the real window, asides are answered and the main thread never learns of them", async ({ window, box }) => {
  await box.on("Hello", "Hello back.\n\n```go\nfunc main() {}\n```");
  await window.say("Hello");
  await window.sees("Hello back.");
  await window.until(`Boolean(document.querySelector("pre span[style]"))`);
  await window.lacks("Stop");

  await window.click("Session options");
  await window.click("Aside Mode");
  await window.has("Back to main chat");
  await box.on("quokka", "A small marsupial.");
  await window.type("What is a quokka?");
  await window.key("Return");
  await window.sees("A small marsupial.");
  expect((await box.request("quokka")).body).toContain("Hello back.");
  await window.key("Escape");
  await window.lacks("Back to main chat");

  await box.on("kea", "A parrot.");
  await window.type("And a kea?");
  await window.point("Send");
  await window.run("xdotool", "mousedown", 1);
  await window.has("Send as aside");
  await window.run("xdotool", "mouseup", 1);
  await window.click("Send as aside");
  await window.sees("A parrot.");

  await window.say("Carry on");
  await window.sees("2 asides — click to expand");
  expect((await box.request("Carry on")).body).not.toMatch(/quokka|marsupial|And a kea|parrot/);
});

test("in the real window, undo works, and an image can be pasted and a file dropped", async ({
  window,
  box,
  display,
}) => {
  await window.click("Message");
  await window.type("Keep this");
  await window.key("ctrl+a", "BackSpace");
  await expect.poll(window.draft).toBe("");
  await window.key("ctrl+z");
  await expect.poll(window.draft).toBe("Keep this");

  const env = { ...box.env, ...display.env };
  const clipboard = spawn(
    "xclip",
    ["-quiet", "-selection", "clipboard", "-t", "image/png", box.write("dot.png", PNG)],
    { env },
  );
  const source = spawn(program("drag"), [box.write("dropped note.txt", "carried by hand")], { env, stdio: "ignore" });
  try {
    await expect
      .poll(() => window.run("xclip", "-o", "-selection", "clipboard", "-t", "TARGETS").catch(String))
      .toContain("image/png");
    await window.key("End", "ctrl+v");
    await window.has("Remove Pasted image.png");

    const [x, y] = await window.place(window.control("Message"));
    await window.run(
      "xdotool",
      "search",
      "--sync",
      "--onlyvisible",
      "--name",
      "^Drag$",
      "windowraise",
      "mousemove",
      "--window",
      "%1",
      20,
      20,
      "mousedown",
      1,
    );
    let step = 0;
    await expect(async () => {
      await window.run("xdotool", "mousemove", x, y - 100 + (step++ % 20));
      expect(await window.evaluate("document.body.innerText")).toContain("Drop to attach");
    }).toPass({ intervals: [50] });
    await window.run("xdotool", "mouseup", 1);
    await window.has("Remove dropped note.txt");
  } finally {
    await Promise.all([end(clipboard), end(source)]);
  }

  await window.click("Send");
  expect((await box.request("Keep this")).body).toMatch(/image\/png.*carried by hand/s);
});

test("in the real window, a session is exported and its resume command copied", async ({ window, box }) => {
  await box.on("Hello", "Hello back.");
  await window.say("Hello");
  await window.sees("Hello back.");
  await window.lacks("Stop");
  await window.click("Session options");
  await window.click("Copy resume command");
  await window.sees("Resume command copied");
  await window.click("Message");
  await window.key("ctrl+v");
  await expect.poll(window.draft).toContain(`cd '${box.project}' && claude --resume `);

  await window.nameExport(`${box.home}/out.md`);
  await window.key("Return");
  await window.sees("Exported to ~/out.md");
  expect(readFileSync(`${box.home}/out.md`, "utf8")).toContain("Hello back.");
});
