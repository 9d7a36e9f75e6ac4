import type { chat } from "../../api";
import { dollars } from "../../ui/format";

export const MINUTE = 60_000;

/** The price of an aside and its reason, such as "about $0.02, cached for 4 more min". */
export function describeEstimate(estimate: chat.Estimate, capUsd: number, now: number) {
  if (estimate.usd === undefined) return "no published price for this model";
  const minutes = Math.floor((estimate.warmUntil - now) / MINUTE);
  const cached = minutes < 1 ? "cached for under a minute" : `cached for ${minutes} more min`;
  return [
    `about ${dollars(estimate.usd)}${estimate.subscription ? " API-equivalent" : ""}`,
    estimate.warmUntil ? cached : estimate.reason,
    estimate.overCap && `over your ${dollars(capUsd)} cap`,
  ]
    .filter(Boolean)
    .join(", ");
}
