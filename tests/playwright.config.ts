import { execFileSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

const chromium = execFileSync("sh", [
  "-c",
  "command -v chromium || command -v chromium-browser || command -v google-chrome",
]);

export default defineConfig({
  // Every test runs the app, a web view and the CLI, and some share the display's keyboard.
  workers: 1,
  globalSetup: "./harness/build.ts",
  timeout: 90_000,
  expect: { timeout: 20_000 },
  forbidOnly: true,
  reporter: "list",
  use: {
    viewport: { width: 1180, height: 780 },
    permissions: ["clipboard-read", "clipboard-write"],
    actionTimeout: 20_000,
    launchOptions: { executablePath: chromium.toString().trim() },
  },
  projects: [
    { name: "journeys", testDir: "e2e" },
    { name: "window", testDir: "window" },
  ],
});
