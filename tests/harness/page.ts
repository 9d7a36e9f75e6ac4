import { cpSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY } from "./programs";

/** The files that the development build serves, and the path at which a browser finds the app among them. */
export const BROWSER_PAGE = { folder: join(REPOSITORY, ".tools", "test", "page"), path: "/browser/" };

/**
 * The development build also opens a window, which loads `/`. The backend serves one page, and a second would take
 * its start-up message and change which session is in view. So the app moves to a path of its own, and `/` is blank.
 */
export function layOutBrowserPage() {
  const { folder, path } = BROWSER_PAGE;
  rmSync(folder, { recursive: true, force: true });
  cpSync(join(REPOSITORY, "frontend", "dist"), folder, { recursive: true });
  mkdirSync(join(folder, path));
  renameSync(join(folder, "index.html"), join(folder, path, "index.html"));
  writeFileSync(join(folder, "index.html"), "<!doctype html>");
}
