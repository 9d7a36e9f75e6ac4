import { type ChildProcess, spawn } from "node:child_process";
import AxeBuilder from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";
import { test as base } from "../harness/fixtures";
import { BROWSER_PAGE } from "../harness/page";
import { end, freePort, program, until } from "../harness/programs";
import type { Sandbox } from "../harness/sandbox";

/** The real backend, with its page in a browser, driven as a user would. */
export class App {
  private process?: ChildProcess;

  constructor(
    readonly page: Page,
    private box: Sandbox,
    private env: Record<string, string>,
  ) {}

  async launch(...args: string[]) {
    const address = `127.0.0.1:${await freePort()}`;
    const env = { ...this.box.env, ...this.env, devserver: address, assetdir: BROWSER_PAGE.folder };
    this.process = spawn(program("asides-dev"), args, { env, cwd: this.box.home, stdio: "ignore" });
    await until(() => fetch(`http://${address}`), "the app to serve its page");
    await this.page.goto(`http://${address}${BROWSER_PAGE.path}`);
  }

  async quit(signal?: NodeJS.Signals) {
    await this.page.goto("about:blank");
    if (this.process) await end(this.process, signal);
  }

  /** Opens the project and trusts it. */
  async open() {
    await this.launch(this.box.project);
    await this.button("Trust folder").click();
    await expect(this.button("Trust folder")).toBeHidden();
  }

  /** Opens the project and has one turn, so that there is something to ask about. */
  async begin() {
    await this.open();
    await this.turn("Hello there", "Hello back.");
  }

  button = (name: string | RegExp) => this.page.getByRole("button", { name, exact: true });
  item = (name: string) => this.page.getByRole("menu").getByLabel(name, { exact: true });

  get message() {
    return this.page.getByRole("textbox", { name: "Message", exact: true });
  }
  get log() {
    return this.page.getByRole("log");
  }
  get asides() {
    return this.page.getByRole("article", { name: "Aside" });
  }
  get toast() {
    return this.page.getByRole("region", { name: "Notifications" });
  }
  get dialog() {
    return this.page.getByRole("dialog");
  }
  get sidebar() {
    return this.page.getByRole("navigation");
  }

  async send(text: string) {
    await this.message.fill(text);
    await this.message.press("Enter");
  }

  async sees(text: string) {
    await expect(this.log.getByText(text).last()).toBeVisible();
  }

  async idle() {
    await expect(this.button("Stop")).toBeHidden();
  }

  async turn(text: string, answer: string) {
    await this.box.on(text, answer);
    await this.send(text);
    await this.sees(answer);
    await this.idle();
  }

  /** Asks with /btw, and waits for the aside to end. */
  async ask(question: string, answer: string) {
    await this.box.on(question, answer);
    await this.send(`/btw ${question}`);
    await this.answered(answer);
  }

  async answered(answer: string) {
    await expect(this.asides.filter({ hasText: answer }).last().getByRole("button", { name: "Retry" })).toBeVisible();
  }

  async option(name: string) {
    await this.button("Session options").click();
    await this.item(name).click();
  }

  async holdSend() {
    await this.button("Send").hover();
    await this.page.mouse.down();
    await expect(this.item("Send as aside")).toBeVisible();
    await this.page.mouse.up();
  }

  async newSession() {
    await this.page.keyboard.press("Control+n");
    await this.button("Start session").click();
    await expect(this.dialog).toBeHidden();
    await expect(this.page.getByRole("heading", { level: 1 })).toHaveText("New session");
  }

  /** Calls a bound method, to set a scene or to read what was stored. */
  bound(method: string, ...args: unknown[]) {
    return this.page.evaluate(([method, args]) => window.go.main.App[method](...args), [method, args]);
  }

  async sessionId() {
    return (await this.bound("Boot")).sessions[0].id;
  }

  /** Checks the screen with axe, in light and in dark. */
  async accessible() {
    for (const colorScheme of ["dark", "light"] as const) {
      await this.page.emulateMedia({ colorScheme });
      const { violations } = await new AxeBuilder({ page: this.page }).analyze();
      const found = violations.flatMap(({ id, nodes }) =>
        nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
      );
      expect.soft(found, colorScheme).toEqual([]);
    }
  }
}

export const test = base.extend<{ app: App }>({
  app: async ({ page, box, display }, use, info) => {
    const app = new App(page, box, display.env);
    const errors: Error[] = [];
    // Wails' own script for browsers throws once on every load.
    page.on("pageerror", (error) => error.stack?.includes("/wails/ipc.js") || errors.push(error));
    await use(app);
    if (info.status !== info.expectedStatus) await page.screenshot({ path: info.outputPath("screen.png") });
    await app.quit();
    expect(errors).toEqual([]);
  },
});

export { expect };

export const AMBER = "rgb(245, 158, 11)";
