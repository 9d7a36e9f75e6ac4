/** Reads an amount as people write it: 0.5, .5, $0.50 or 0,50. Anything else throws a sentence for the user. */
export function parseDollars(typed: string): number {
  const advice = "Enter an amount such as 0.50, or 0 for no cap.";
  const amount = typed.trim().replace(/^\$\s*|\s*\$$/, "");
  if (/^[-−]\s*\$?[\d.,]/.test(amount)) throw new Error(`The cap can't be negative. ${advice}`);
  // "1,000" is a thousand to some readers, and one to others.
  if (/^[1-9]\d{0,2},\d{3}$/.test(amount)) throw new Error(`That could be read two ways. Write it without the comma.`);
  const usd = /^(\d+[.,]?\d*|[.,]\d+)$/.test(amount) ? Number(amount.replace(",", ".")) : Number.NaN;
  if (!Number.isFinite(usd)) throw new Error(`That isn't an amount. ${advice}`);
  return usd;
}

/** With cents, and with every further digit that the amount has. */
export const writeDollars = (usd: number) =>
  usd.toLocaleString("en", { useGrouping: false, minimumFractionDigits: 2, maximumFractionDigits: 20 });
