import { expect, test } from "vitest";
import { secretVariable } from "../../../src/core/settings/knowledge-location.ts";

const variableOf = (url) => secretVariable({ kind: url.startsWith("http") ? "service" : "server", url });

test("addresses that differ only in punctuation or scheme do not share a secret", () => {
  const addresses = [
    "https://db-eu.example",
    "https://db.eu.example",
    "https://db.eu/example",
    "http://db.eu.example",
    "postgres://db@eu/example",
    "postgres://db.eu/example",
  ];
  const variables = addresses.map(variableOf);
  expect(new Set(variables).size).toBe(addresses.length);
  for (const variable of variables) expect(variable).toMatch(/^WAYSIGN_SECRET_DB_EU_EXAMPLE_[\dA-F]{8}$/);
});

test("a server's variable stays the same when its password or options change", () => {
  expect(variableOf("postgresql://ann:hunter2@db.example/shop?sslmode=require")).toBe(
    variableOf("postgres://ann@db.example/shop"),
  );
});
