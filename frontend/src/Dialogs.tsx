import { CommandOrMessage } from "./features/composer/CommandOrMessage";
import { ImagePreview } from "./features/composer/ImagePreview";
import { Schedule } from "./features/composer/Schedule";
import { Export } from "./features/imports/Export";
import { Import } from "./features/imports/Import";
import { Palette } from "./features/palette/Palette";
import { Confirm } from "./features/sessions/Confirm";
import { NewSession } from "./features/sessions/NewSession";
import { Rename } from "./features/sessions/Rename";
import { Settings } from "./features/settings/Settings";
import { type OpenDialog, useView } from "./state/view";

function contentOf(dialog: OpenDialog) {
  switch (dialog.name) {
    case "palette":
      return <Palette />;
    case "settings":
      return <Settings key={dialog.target} target={dialog.target} />;
    case "newSession":
      return <NewSession />;
    case "import":
      return <Import />;
    case "export":
      return <Export sessionId={dialog.sessionId} />;
    case "rename":
      return <Rename sessionId={dialog.sessionId} />;
    case "confirm":
      return <Confirm {...dialog} />;
    case "command":
      return <CommandOrMessage {...dialog} />;
    case "schedule":
      return <Schedule {...dialog} />;
    case "image":
      return <ImagePreview {...dialog} />;
  }
}

export default function Dialogs() {
  const dialog = useView((view) => view.dialog);
  return dialog && contentOf(dialog);
}
