import type { api, chat } from "../../wailsjs/go/models";
import { EventsOn, OnFileDrop } from "../../wailsjs/runtime/runtime";

/** The calls of backend/api and app.go. They run concurrently, and a list that is empty may arrive as null. */
export * as backend from "../../wailsjs/go/main/App";
export type { api, chat };

export type Failure = chat.ErrorReport;

/** The names that the backend declares. */
export type EventName = `${chat.EventName}`;

/** Events can overtake each other: the higher number is the newer. Returns the way to stop listening. */
export const onEvent: (name: EventName, listener: (event: chat.Event) => void) => () => void = EventsOn;

/** Hears the native menus. */
export const onCommand = (listener: (id: string) => void) => EventsOn("app:command" satisfies EventName, listener);

export const onDroppedPaths = (listener: (paths: string[]) => void) =>
  OnFileDrop((_x, _y, paths) => listener(paths), false);

export const attachmentUrl = (attachment: chat.Attachment) => `/attachments/${attachment.id}`;

/** Reads a row whose tool calls came clipped. Megabytes would freeze the window on their way through a bound call. */
export async function wholeMessage(id: string): Promise<chat.Message> {
  const response = await fetch(`/messages/${id}`);
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** Decodes a rejection. What the backend did not write, such as the bridge's own errors, is a fault. */
export function failureOf(error: unknown): Failure {
  const message = error instanceof Error ? error.message : String(error);
  return message.startsWith('{"code":') ? JSON.parse(message) : { code: "INTERNAL", message };
}
