import { readdirSync, readFileSync } from "node:fs";

const read = (pid: number, file: string) => readFileSync(`/proc/${pid}/${file}`, "utf8");

/** A process and its descendants, apart from agent CLIs. */
function family(pid: number): number[] {
  if (read(pid, "comm").startsWith("claude")) return [];
  const children = readdirSync(`/proc/${pid}/task`).flatMap(
    (task) => read(pid, `task/${task}/children`).match(/\d+/g) ?? [],
  );
  return [pid, ...children.map(Number).flatMap(family)];
}

export const total = (pid: number, of: (pid: number) => number) => family(pid).reduce((sum, each) => sum + of(each), 0);

export const megabytes = (pid: number) => Number(read(pid, "smaps_rollup").match(/^Pss: +(\d+)/m)?.[1]) / 1024;

export function ticks(pid: number) {
  const [user, system] = read(pid, "stat").split(") ")[1].split(" ").slice(11);
  return Number(user) + Number(system);
}

export const openFiles = (pid: number) => readdirSync(`/proc/${pid}/fd`).length;
