import fc from "fast-check";
import { expect, test } from "vitest";
import { withFullPaths, withoutParameters, withParameters } from "../../../src/core/settings/database-url.ts";

const ADDRESS = "postgres://app@db.example/shop";

test("taking parameters out leaves the others as they were", () => {
  const names = ["sslmode", "ssl", "options", "password"];
  const parameters = fc.dictionary(fc.constantFrom(...names), fc.string());
  const leavesOthers = (given, dropped) => {
    const kept = Object.entries(given).filter(([name]) => !dropped.includes(name));
    expect(withoutParameters(withParameters(ADDRESS, given), dropped)).toBe(
      withParameters(ADDRESS, Object.fromEntries(kept)),
    );
  };
  fc.assert(fc.property(parameters, fc.subarray(names), leavesOthers));
});

test.each([
  ["sslrootcert=ca.pem&sslkey=../my%20key", "sslrootcert=/a%26b/shop/ca.pem&sslkey=/a%26b/my%20key"],
  ["sslrootcert=system&sslcert=/etc/app.pem", "sslrootcert=system&sslcert=/etc/app.pem"],
])("the files in %s get their full paths", (query, expected) => {
  expect(withFullPaths(`${ADDRESS}?${query}`, "/a&b/shop")).toBe(`${ADDRESS}?${expected}`);
});
