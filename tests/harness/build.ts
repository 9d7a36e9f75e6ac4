import { layOutBrowserPage } from "./page";
import { program } from "./programs";

/** A first build takes longer than any test may. */
export default function build() {
  for (const name of ["asides", "asides-dev", "scripted", "seed", "drag"] as const) program(name);
  layOutBrowserPage();
}
