import { expect, test } from "vitest";
import { describeEstimate } from "./estimate";

test.each([
  [{ usd: 0.02, warmUntil: 270_000 }, "about $0.02, cached for 4 more min"],
  [{ usd: 0.0042, warmUntil: 30_000 }, "about $0.0042, cached for under a minute"],
  [{ usd: 1.5, reason: "cache expired", overCap: true }, "about $1.50, cache expired, over your $0.50 cap"],
  [{ usd: 0.005, subscription: true }, "about $0.005 API-equivalent"],
  [{}, "no published price for this model"],
])("%j reads %j", (estimate, words) => {
  expect(describeEstimate(estimate, 0.5, 0)).toBe(words);
});
