import { test as base } from "@playwright/test";
import { type Display, startDisplay } from "./display";
import { openSandbox, type Sandbox } from "./sandbox";

/** Gives each test a sandbox of its own, and all of them one display. */
export const test = base.extend<{ box: Sandbox }, { display: Display }>({
  display: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const display = await startDisplay();
      await use(display);
      await display.close();
    },
    { scope: "worker" },
  ],
  // biome-ignore lint/correctness/noEmptyPattern: as above.
  box: async ({}, use) => {
    const box = await openSandbox();
    await use(box);
    await box.close();
  },
});
