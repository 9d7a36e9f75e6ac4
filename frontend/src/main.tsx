import { createRoot } from "react-dom/client";
import { App } from "./App";
import { acceptDrops } from "./features/composer/drop";
import { listenForCommands } from "./features/palette/commands";
import { boot } from "./state/boot";
import { dropStrayClicks } from "./ui/clicks";
import { mendTextFields } from "./ui/keys";
import "./ui/styles.css";

boot();
mendTextFields();
dropStrayClicks();
acceptDrops();
listenForCommands();

createRoot(document.getElementById("root") as HTMLElement).render(<App />);
