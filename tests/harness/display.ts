import { spawn } from "node:child_process";
import { end, firstLine } from "./programs";

export type Display = Awaited<ReturnType<typeof startDisplay>>;

/** A private X server, and the environment that keeps a window on it and away from the user's desktop. */
export async function startDisplay(size = "1280x800") {
  const server = spawn("Xvfb", ["-displayfd", "1", "-screen", "0", `${size}x24`, "-nolisten", "tcp", "-noreset"], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  process.once("exit", () => server.kill());
  const env = {
    DISPLAY: `:${await firstLine(server.stdout)}`,
    DBUS_SESSION_BUS_ADDRESS: "disabled:",
    NO_AT_BRIDGE: "1",
  };
  return { env, close: () => end(server) };
}
