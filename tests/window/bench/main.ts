// Measures the production binary in a real window. Name figures to take only those: asides, light, opening, search,
// large, streaming, typing, imports, features, day. --messages sets the size of the database.
import { execFileSync } from "node:child_process";
import { availableParallelism, loadavg } from "node:os";
import { parseArgs } from "node:util";
import { startDisplay } from "../../harness/display";
import { program } from "../../harness/programs";
import { openSandbox } from "../../harness/sandbox";
import { asides } from "./asides";
import { day } from "./day";
import { features } from "./features";
import { row } from "./figures";
import { imports } from "./imports";
import { light } from "./light";
import { SPEEDS, speed } from "./speed";

const LONG_SESSION = 50_000;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { messages: { type: "string", default: "500000" } },
});
const wanted = (name: string) => positionals.length === 0 || positionals.includes(name);

const rest = Math.max(0, Number(values.messages) - LONG_SESSION);
const lengths = [LONG_SESSION, 50, ...Array(Math.ceil(rest / 2500)).fill(2500)];

const box = await openSandbox();
const display = await startDisplay();
try {
  execFileSync(program("seed"), ["-data", box.data, "-folder", box.project, "-large", ...lengths.map(String)], {
    stdio: "inherit",
  });
  program("asides");
  const messages = lengths.reduce((sum, length) => sum + length).toLocaleString("en");
  console.log(
    `${messages} messages in ${lengths.length} sessions; ${availableParallelism()} cores, load ${loadavg()[0]}\n`,
  );
  row("What", "Measured", "Target");
  row("---", "---", "---");
  if (wanted("asides")) await asides(display);
  if (wanted("light")) await light(box, display);
  const measures = Object.entries(SPEEDS).flatMap(([name, measure]) => (wanted(name) ? [measure] : []));
  if (measures.length > 0) await speed(box, display, measures);
  if (wanted("imports")) await imports(display);
  if (wanted("features")) await features(display);
  if (wanted("day")) await day(display);
} finally {
  await display.close();
  await box.close();
}
