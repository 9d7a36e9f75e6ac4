export function tokens(count: number) {
  if (count < 1000) return String(count);
  const [size, unit] = count < 999_500 ? [count / 1000, "k"] : [count / 1e6, "M"];
  return `${Number(size.toFixed(size < 100 ? 1 : 0))}${unit}`;
}

export function duration(millis: number) {
  const seconds = Math.round(millis / 1000);
  return seconds < 60 ? `${(millis / 1000).toFixed(1)} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

export const bytes = (size: number) =>
  size < 2 ** 20 ? `${Math.ceil(size / 1024)} KB` : `${(size / 2 ** 20).toFixed(1)} MB`;

export const count = (number: number, noun: string) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** A time, with as much of its date as sets it apart from today. */
export function moment(millis: number) {
  const date = new Date(millis);
  const today = new Date();
  const year = date.getFullYear() === today.getFullYear() ? undefined : "numeric";
  const day = date.toDateString() === today.toDateString() ? {} : ({ year, month: "short", day: "numeric" } as const);
  return date.toLocaleString("en", { ...day, hour: "numeric", minute: "2-digit" });
}

export const baseName = (path: string) => path.split(/[\\/]/).findLast(Boolean) ?? path;
