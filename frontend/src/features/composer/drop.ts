import { create } from "zustand";
import { onDroppedPaths } from "../../api";
import { attachFiles, attachPaths } from "../../state/attach";
import { useSessions } from "../../state/sessions";
import { focusComposer } from "../../state/view";

/** A drag that leaves the window does not always say so; one that stays keeps repeating dragover. */
const DRAG_LAPSE_MILLIS = 400;

export const useDragging = create(() => false);

const carriesFiles = ({ dataTransfer }: DragEvent) =>
  dataTransfer?.types.some((type) => type === "Files" || type === "text/uri-list");

/** Attaches what is dropped on the window. Left alone, a web view would navigate to it. */
export function acceptDrops() {
  let lapse = 0;
  // macOS and Windows put the files in the event and also report their paths. Linux only reports paths.
  let eventHadFiles = false;
  const deliver = (attach: (sessionId: string) => void) => {
    const { currentId } = useSessions.getState();
    if (currentId) attach(currentId);
    focusComposer();
  };
  window.addEventListener("dragover", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    eventHadFiles = event.dataTransfer?.types.includes("Files") ?? false;
    useDragging.setState(true, true);
    clearTimeout(lapse);
    lapse = window.setTimeout(() => useDragging.setState(false, true), DRAG_LAPSE_MILLIS);
  });
  window.addEventListener("drop", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    useDragging.setState(false, true);
    const files = event.dataTransfer?.files ?? [];
    eventHadFiles = files.length > 0;
    deliver((sessionId) => attachFiles(sessionId, files));
  });
  onDroppedPaths((paths) => {
    if (!eventHadFiles) deliver((sessionId) => attachPaths(sessionId, paths.filter(Boolean)));
  });
}
