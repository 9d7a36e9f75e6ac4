import { currentSession } from "../../../state/sessions";
import type { Job, Result } from "./tokens";

/** The worker holds tens of megabytes of grammars, so it ends when it has had nothing to do for this long. */
const IDLE_MILLIS = 3000;
const MOST_REMEMBERED = 100;

const remembered = new Map<string, Promise<string[]>>();
const waiting = new Map<number, (stretches: string[]) => void>();
let worker: Worker | undefined;
let idle = 0;
let jobs = 0;

function retire() {
  // An agent at work will soon write more code, and starting again costs more than waiting.
  if (currentSession()?.status === "working") {
    idle = window.setTimeout(retire, IDLE_MILLIS);
  } else {
    worker?.terminate();
    worker = undefined;
  }
}

function startWorker() {
  const started = new Worker(new URL("./highlight.worker.ts", import.meta.url), { type: "module" });
  started.onmessage = ({ data }: MessageEvent<Result>) => {
    waiting.get(data.id)?.(data.stretches);
    waiting.delete(data.id);
    if (waiting.size === 0) idle = window.setTimeout(retire, IDLE_MILLIS);
  };
  return started;
}

function run(text: string, language: string) {
  clearTimeout(idle);
  worker ??= startWorker();
  const job: Job = { id: jobs++, text, language: language.toLowerCase() };
  worker.postMessage(job);
  return new Promise<string[]>((resolve) => waiting.set(job.id, resolve));
}

/** Colours a listing off the main thread. There are no stretches for a language that is not known. */
export function highlight(text: string, language: string) {
  const key = `${language}\n${text}`;
  const result = remembered.get(key) ?? run(text, language);
  remembered.delete(key);
  remembered.set(key, result);
  const [oldest] = remembered.keys();
  if (oldest && remembered.size > MOST_REMEMBERED) remembered.delete(oldest);
  return result;
}
