// Takes the pictures in docs/images, in the real window.
import { join } from "node:path";
import { startDisplay } from "../harness/display";
import { REPOSITORY } from "../harness/programs";
import { call, openSandbox, type Sandbox } from "../harness/sandbox";
import { RealWindow } from "./driver";

const TASK = "Webhook deliveries hammer an endpoint that is down. Add backoff to the retries.";
const QUESTION = "Why add jitter? Isn't doubling the wait enough?";
const OLD = "\t\ttime.Sleep(time.Second)\n";
const NEW = "\t\twait := min(base<<attempt, maxWait)\n\t\ttime.Sleep(rand.N(wait))\n";
const SUMMARY = `Retries now back off exponentially, with full jitter and a ceiling of five minutes:

\`\`\`go
wait := min(base<<attempt, maxWait)
time.Sleep(rand.N(wait))
\`\`\``;
const ANSWER = `Doubling spaces out one client's retries, but clients that failed **together** still come back together, at 1 s, 2 s, 4 s. \`rand.N(wait)\` spreads each wave across its whole window, so the endpoint recovers under a trickle, not a spike.`;

const OTHERS = {
  "code/courier": ["Paginate the deliveries API", "Fix the flaky signature test"],
  "code/storefront": ["Move checkout to server actions", "Audit the bundle size", "Upgrade to React 19"],
};

async function stage(window: RealWindow, box: Sandbox) {
  const start = async (folder: string) => {
    const { id } = await window.bound("CreateSession", join(box.home, folder), "claude", {
      permissionMode: "acceptEdits",
    });
    await window.bound("TrustFolder", id);
    return id;
  };
  for (const [folder, titles] of Object.entries(OTHERS).reverse()) {
    box.write(`../${folder}/README.md`, "");
    for (const title of titles) await window.bound("RenameSession", await start(folder), title);
  }
  const file_path = box.write(
    "../code/courier/webhook/deliver.go",
    `package webhook\n\nfunc deliver() {\n\tfor attempt := range 8 {\n${OLD}\t}\n}\n`,
  );
  await box.on(
    TASK,
    call("Read", { file_path }),
    call("Edit", { file_path, old_string: OLD, new_string: NEW }),
    SUMMARY,
  );
  await box.on(QUESTION, { text: ANSWER, pauseMillis: 120 });
  await window.bound("RenameSession", await start("code/courier"), "Back off webhook retries");
  await window.click("Back off webhook retries");
  await window.say(TASK);
  await window.until(`Boolean(document.querySelector("pre span[style]"))`);
  await window.lacks("Stop");
  await window.click("Session options");
  await window.click("Aside Mode");
  await window.has("Back to main chat");
  await window.type(QUESTION);
  await window.key("Return");
  await window.has("Retry");
  await window.sees("cached for");
}

const display = await startDisplay("1280x900");
for (const [name, theme] of Object.entries({ light: "Adwaita", dark: "Adwaita:dark" })) {
  const box = await openSandbox();
  const window = await RealWindow.open(box, display, { env: { GTK_THEME: theme } });
  try {
    await stage(window, box);
    await window.run("xdotool", "mousemove", 120, 600);
    await window.evaluate("new Promise((painted) => requestAnimationFrame(() => requestAnimationFrame(painted)))");
    await window.screenshot(join(REPOSITORY, "docs", "images", `${name}.png`));
  } finally {
    await window.close();
    await box.close();
  }
}
await display.close();
