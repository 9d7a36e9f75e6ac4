import { lazy, Suspense, useDeferredValue } from "react";
import { type OpenDialog, useView } from "./state/view";

// Each is fetched when it is first opened, which keeps it out of the start-up.
const Palette = lazy(() => import("./features/palette/Palette"));
const Settings = lazy(() => import("./features/settings/Settings"));
const NewSession = lazy(() => import("./features/sessions/NewSession"));
const Rename = lazy(() => import("./features/sessions/Rename"));
const Confirm = lazy(() => import("./features/sessions/Confirm"));
const Schedule = lazy(() => import("./features/composer/Schedule"));
const ImagePreview = lazy(() => import("./features/composer/ImagePreview"));

function contentOf(dialog: OpenDialog) {
  switch (dialog.name) {
    case "palette":
      return <Palette />;
    case "settings":
      return <Settings key={dialog.target} target={dialog.target} />;
    case "newSession":
      return <NewSession />;
    case "rename":
      return <Rename sessionId={dialog.sessionId} />;
    case "confirm":
      return <Confirm {...dialog} />;
    case "schedule":
      return <Schedule {...dialog} />;
    case "image":
      return <ImagePreview {...dialog} />;
  }
}

export function Dialogs() {
  const dialog = useView((view) => view.dialog);
  // React holds content back for 300 ms after showing a fallback, unless the change was deferred.
  const shown = useDeferredValue(dialog);
  return <Suspense>{dialog && shown && contentOf(shown)}</Suspense>;
}
