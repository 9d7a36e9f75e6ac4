import { type ChildProcess, execFile, spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { promisify } from "node:util";
import WebSocket from "ws";
import type { Display } from "../harness/display";
import { end, freePort, program, until } from "../harness/programs";
import type { Sandbox } from "../harness/sandbox";

export interface Launch {
  args?: string[];
  env?: Record<string, string>;
  program?: "asides" | "empty";
  /** Runs before the inspector is attached, which costs the page time and memory. */
  undisturbed?: (pid: number) => Promise<void>;
}

/** Finds a control by its accessible name: the aria-label, or else its whole text. It runs in the page. */
const FIND = `(name) => [...document.querySelectorAll("button, textarea, input, [role^=menuitem], [role=option]")]
  .findLast((each) => (each.ariaLabel ?? each.textContent.trim()) === name && each.checkVisibility())`;

/** The production binary in a real window. It is read through WebKit's inspector, and driven through X. */
export class RealWindow {
  private replies = new EventEmitter();
  private calls = 0;
  private socket!: WebSocket;
  private targetId = "";

  private constructor(
    readonly process: ChildProcess,
    readonly launchedAt: number,
    private env: Record<string, string>,
  ) {}

  static async open(
    box: Sandbox,
    display: Display,
    { args = [], env = {}, program: name = "asides", undisturbed }: Launch = {},
  ) {
    const [path, address] = [program(name), `127.0.0.1:${await freePort()}`];
    const launchedAt = Date.now();
    const child = spawn(path, args, {
      env: { ...box.env, ...display.env, ...env, WEBKIT_INSPECTOR_HTTP_SERVER: address },
      cwd: box.home,
      stdio: "ignore",
    });
    const window = new RealWindow(child, launchedAt, { ...box.env, ...display.env });
    try {
      await undisturbed?.(child.pid ?? 0);
      await window.attach(address);
    } catch (error) {
      await end(child);
      throw error;
    }
    return window;
  }

  private async attach(address: string) {
    await until(
      async () => (await (await fetch(`http://${address}`)).text()).includes("wails://"),
      "the page to exist",
    );
    this.socket = new WebSocket(`ws://${address}/socket/1/1/WebPage`);
    this.socket.on("message", (data) => {
      const { method, params } = JSON.parse(String(data));
      if (method === "Target.targetCreated" && params.targetInfo.type === "page")
        this.targetId = params.targetInfo.targetId;
      if (method !== "Target.dispatchMessageFromTarget") return;
      const reply = JSON.parse(params.message);
      this.replies.emit(String(reply.id), reply);
    });
    await until(() => this.targetId, "the inspector");
    await this.until(`document.readyState === "complete"`);
  }

  private async send(method: string, params: object) {
    const id = ++this.calls;
    const message = JSON.stringify({ id, method, params });
    this.socket.send(
      JSON.stringify({ id, method: "Target.sendMessageToTarget", params: { targetId: this.targetId, message } }),
    );
    const [{ result, error }] = await once(this.replies, String(id), { signal: AbortSignal.timeout(120_000) });
    if (error || result.wasThrown)
      throw new Error(error?.message ?? result.result.description ?? JSON.stringify(result.result));
    return result.result;
  }

  /** Evaluates an expression in the page, awaits it, and returns its value. */
  async evaluate(expression: string) {
    const { objectId } = await this.send("Runtime.evaluate", { expression: `(async () => (${expression}))()` });
    return (await this.send("Runtime.awaitPromise", { promiseObjectId: objectId, returnByValue: true })).value;
  }

  until = (expression: string) => until(() => this.evaluate(expression), expression);

  bound = (method: string, ...args: unknown[]) => this.evaluate(`go.main.App.${method}(...${JSON.stringify(args)})`);

  /** An expression for the control with this name. */
  control = (name: string) => `(${FIND})(${JSON.stringify(name)})`;

  has = (name: string) => this.until(`Boolean(${this.control(name)})`);
  lacks = (name: string) => this.until(`!${this.control(name)}`);
  sees = (text: string) => this.until(`document.body.innerText.includes(${JSON.stringify(text)})`);
  draft = () => this.evaluate(`${this.control("Message")}.value`);

  /** Runs a program on the window's display. */
  async run(command: string, ...args: (string | number)[]) {
    return (await promisify(execFile)(command, args.map(String), { env: this.env, timeout: 60_000 })).stdout;
  }

  async id() {
    return (
      await this.run(
        "xdotool",
        "search",
        "--sync",
        "--all",
        "--onlyvisible",
        "--pid",
        this.process.pid ?? 0,
        "--name",
        ".",
      )
    ).trim();
  }

  /** The middle of an element, on the screen. A menu bar, if there is one, lies above the page. */
  async place(element: string): Promise<[number, number]> {
    const shell = await this.run("xdotool", "getwindowgeometry", "--shell", await this.id());
    const [left, top, height] = ["X", "Y", "HEIGHT"].map((key) =>
      Number(shell.match(new RegExp(`^${key}=(.*)`, "m"))?.[1]),
    );
    const [x, y] = await this.until(
      `((box) => box && box.top >= 0 && [box.x + box.width / 2, box.y + box.height / 2 - innerHeight])(${element}?.getBoundingClientRect())`,
    );
    return [Math.round(left + x), Math.round(top + height + y)];
  }

  point = async (name: string) => this.run("xdotool", "mousemove", ...(await this.place(this.control(name))));

  async click(name: string) {
    await this.point(name);
    await this.run("xdotool", "click", 1);
  }

  /** Waits for the text to arrive, because a click can overtake keys that WebKit has queued. */
  async type(text: string, delay = 2) {
    await this.run("xdotool", "type", "--delay", delay, "--", text);
    await this.until(`document.activeElement.value.includes(${JSON.stringify(text)})`);
  }

  key = (...keys: string[]) => this.run("xdotool", "key", ...keys);

  async say(text: string) {
    await this.click("Message");
    await this.type(text);
    await this.key("Return");
  }

  /** Goes through Export as far as the desktop's own dialog, where Return then saves. */
  async nameExport(path: string) {
    await this.click("Session options");
    await this.click("Export");
    await this.sees("Include asides");
    await this.key("Return");
    const chooser = await this.run("xdotool", "search", "--sync", "--onlyvisible", "--name", "^Export session$");
    await this.run("xdotool", "windowfocus", "--sync", chooser.trim());
    await this.key("ctrl+a");
    await this.run("xdotool", "type", "--delay", 20, path);
  }

  screenshot = async (path: string) => this.run("import", "-window", await this.id(), "-strip", path);

  async close() {
    this.socket.terminate();
    await end(this.process);
  }
}
