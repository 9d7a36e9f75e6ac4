import { expect, test } from "vitest";
import { describeEstimate } from "./estimate";

test.each([
  [{ price: "$0.02", warmUntil: 270_000 }, "about $0.02, cached for 4 more min"],
  [{ price: "$0.0042", warmUntil: 30_000 }, "about $0.0042, cached for under a minute"],
  [
    { price: "$1.50", cap: "$0.50", reason: "cache expired", overCap: true },
    "about $1.50, cache expired, over your $0.50 cap",
  ],
  [{ price: "$0.40", lowPrice: "$0.02", reason: "effort changed" }, "about $0.02 to $0.40, effort changed"],
  [{ price: "$0.09", mostly: "the earlier asides" }, "about $0.09, mostly for the earlier asides"],
  [{ price: "$0.005", subscription: true }, "about $0.005 API-equivalent"],
  [{}, "no published price for this model"],
])("%j reads %j", (estimate, words) => {
  expect(describeEstimate(estimate, 0)).toBe(words);
});
