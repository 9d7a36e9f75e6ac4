import { expect, test } from "vitest";
import { matcher } from "./matching";

const titles = ["Fix the Café menu", "接続の再利用 ~/net", "Tidy (a+b) ~/café"];
const find = matcher(titles, (title) => title);

test.each([
  ["", titles],
  ["  cafe ", [titles[0], titles[2]]],
  ["MENU fix", [titles[0]]],
  ["再利", [titles[1]]],
  ["(a+", [titles[2]]],
  ["menu net", []],
])("%j finds what holds each of its words", (query, found) => expect(find(query)).toEqual(found));
