import type { PricedModel, VendorSettings } from "../../api/accounts";
import { parseDollars, writeDollars } from "./money";

/** An optional price that is left blank is the input price. */
export const PRICES = [
  { name: "input", label: "Input", heading: "Input", optional: false },
  { name: "cacheRead", label: "Cache read", heading: "Cache read", optional: true },
  { name: "cacheWrite", label: "Cache write", heading: "Cache write", optional: true },
  { name: "output", label: "Output", heading: "Output", optional: false },
] as const;

/** A model as it is being typed. */
export interface Row extends Record<(typeof PRICES)[number]["name"], string> {
  key: number;
  id: string;
  /** The model that the row began as, for what the form does not show. */
  original?: PricedModel;
}

export interface Draft {
  endpoint: string;
  rows: Row[];
}

const BLANK = { id: "", input: "", cacheRead: "", cacheWrite: "", output: "" };

export const newRow = (rows: Row[]): Row => ({ ...BLANK, key: Math.max(-1, ...rows.map(({ key }) => key)) + 1 });

function rowOf(original: PricedModel, key: number): Row {
  const { id, rate } = original;
  if (!rate) return { ...BLANK, key, id, original };
  return {
    key,
    id,
    original,
    input: writeDollars(rate.input),
    cacheRead: writeDollars(rate.cacheRead),
    cacheWrite: rate.cacheWrite ? writeDollars(rate.cacheWrite) : "",
    output: writeDollars(rate.output),
  };
}

export function draftOf({ endpoint, models }: VendorSettings): Draft {
  return { endpoint, rows: models.length > 0 ? models.map(rowOf) : [newRow([])] };
}

function modelOf(row: Row): PricedModel {
  const id = row.id.trim();
  const original = row.original?.id === id ? row.original : undefined;
  const model = { id, name: original?.name ?? id, window: original?.window ?? 0 };
  if (PRICES.every(({ name }) => !row[name].trim())) return model;
  const [input = 0, cacheRead = input, cacheWrite = 0, output = 0] = PRICES.map(({ name, label, optional }) => {
    try {
      return optional && !row[name].trim() ? undefined : parseDollars(row[name]);
    } catch {
      throw new Error(`The ${label.toLowerCase()} price of ${id || "each model"} must be an amount such as 0.30.`);
    }
  });
  // The form has no field for an hour-long cache write, so its price keeps its ratio to the shorter one's.
  const hourFactor = original?.rate?.cacheWrite ? original.rate.cacheWriteHour / original.rate.cacheWrite : 0;
  return { ...model, rate: { input, cacheRead, cacheWrite, cacheWriteHour: hourFactor * cacheWrite, output } };
}

/** Throws a sentence for the user if a price can't be read. A row that was left blank is dropped. */
export function settingsOf({ endpoint, rows }: Draft): VendorSettings {
  const filled = rows.filter((row) => row.id.trim() || PRICES.some(({ name }) => row[name].trim()));
  return { endpoint, models: filled.map(modelOf) };
}
