import type { chat } from "../../api";

export const MINUTE = 60_000;

/** The price of an aside and its reason, such as "about $0.02, cached for 4 more min". */
export function describeEstimate(estimate: chat.Estimate, now: number) {
  if (!estimate.price) return "no published price for this model";
  const price = estimate.lowPrice ? `${estimate.lowPrice} to ${estimate.price}` : estimate.price;
  const minutes = Math.floor((estimate.warmUntil - now) / MINUTE);
  const cached = minutes < 1 ? "cached for under a minute" : `cached for ${minutes} more min`;
  return [
    `about ${price}${estimate.subscription ? " API-equivalent" : ""}`,
    estimate.mostly && `mostly for ${estimate.mostly}`,
    estimate.warmUntil ? cached : estimate.reason,
    estimate.overCap && `over your ${estimate.cap} cap`,
  ]
    .filter(Boolean)
    .join(", ");
}
