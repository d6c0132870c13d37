import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createRedactor } from "../../../src/core/redaction/redact.ts";
import { redactCommand } from "../../../src/fingerprint/redact-command.ts";
import { failureOf, fingerprintOf, madeUp, redact, SEEDED } from "../../fingerprint/support.ts";
import { BARE, DELIMITED, NO_SECRETS } from "./layouts.ts";

const WORDS = ["hunter", "Winter2026x", "8675309", madeUp(32, "", "0123456789abcdef"), "c2hvcA=="];
const PHRASES = ["correct horse battery", "kT[9x!Qm2#vL", "Tr0ub(4,dor&3"];

const filled = (layout: string, secret: string, other: string): string =>
  layout.replaceAll("§", () => secret).replaceAll("¶", () => other);
/** Two secrets with only a comma between them are one value. */
const masked = (layout: string): string => layout.replace(/¶,§|[§¶]/g, "<secret>");

describe("a secret is hidden, and nothing else", () => {
  test.each([
    ...DELIMITED.map((layout) => [layout, [...WORDS, ...PHRASES]] as const),
    ...BARE.map((layout) => [layout, WORDS] as const),
  ])("in %j", (layout, secrets) => {
    const framed = `it failed\n${layout}\nand: stopped`;
    // Where all of an item is hidden, the cookie's name goes too.
    const expected = masked(framed).replace("id=<secret>", "<secret>");
    for (const secret of secrets) expect(redact(filled(framed, secret, "Autumn2025y"))).toBe(expected);
    expect(redact(expected)).toBe(expected);
  });

  test("also where a message stands before it on the line", () => {
    const texts = [...DELIMITED, ...BARE].map((layout) => filled(layout, "Winter2026x", "Winter2025y"));
    expect(texts.filter((text) => redact(`Error: it failed: ${text}`).includes("Winter"))).toEqual([]);
  });

  test("also in a long block of a long log", () => {
    const steps = "step done\n".repeat(1000);
    const secret = (value: string) =>
      `${steps}data:\n${`  part: ${value}\n`.repeat(1000)}kind: Secret\n${steps}`;
    expect(redact(secret("c2hvcA=="))).toBe(secret("<secret>"));
  });

  test("whatever printable characters it has, and whatever stands around its layout", () => {
    const signs = [..."abcXYZ0189!#%&()*+,-./:;=?@[]^_{}~"];
    const secret = fc
      .string({ unit: fc.constantFrom(...signs), maxLength: 12 })
      .map((middle) => `q7${middle}Zq9w`);
    const layout = fc.constantFrom(...DELIMITED);
    const property = fc.property(layout, layout, secret, (above, chosen, value) => {
      const redacted = redact(`${masked(above)}\nit failed\n\n${filled(chosen, value, value)}\n`);
      expect(redacted).not.toMatch(/q7|Zq9w/);
      expect(redact(redacted)).toBe(redacted);
    });
    fc.assert(property, { ...SEEDED, numRuns: 2000 });
  });

  test.each([
    ["password: mysecretpassword", "password: <secret>"],
    ["connect(password=super_secret)", "connect(password=<secret>)"],
    ["host=db password=db_password user=app", "host=db password=<secret> user=app"],
    ["DB_PASSWORD=db_password", "DB_PASSWORD=<secret>"],
    ["  POSTGRES_PASSWORD: postgres_password", "  POSTGRES_PASSWORD: <secret>"],
    ["client_secret=shop_secret", "client_secret=<secret>"],
    ["Error: API_TOKEN=hunter rejected by the server", "Error: API_TOKEN=<secret> rejected by the server"],
    ["DB_PASSWORD=changeme", "DB_PASSWORD=<secret>"],
    ["DB_PASSWORD=Pass(word)", "DB_PASSWORD=<secret>"],
    ["DB_PASSWORD=the quick brown fox", "DB_PASSWORD=<secret>"],
    ["DB_PASSWORD=it's mine", "DB_PASSWORD=<secret>"],
    ["login password=Summer(2024) failed", "login password=<secret>) failed"],
    ["ADMIN_PIN=1234", "ADMIN_PIN=<secret>"],
    ["API_KEY=12345", "API_KEY=<secret>"],
    ["REDIS_AUTH=sesame", "REDIS_AUTH=<secret>"],
    ["DB_PASSWORD=postgres must be set before seeding", "DB_PASSWORD=<secret> must be set before seeding"],
    ["API_KEY=abcd1234 in .env fixes it", "API_KEY=<secret> in .env fixes it"],
    ["DB_PASSWORD=salt and pepper", "DB_PASSWORD=<secret>"],
    ["spawnargs: [ '-u', 'root', '-pWq7zKp2mXv9' ]", "spawnargs: [ '-u', 'root', '-p<secret>' ]"],
    ["Use SMTP_PASS=abcd efgh ijkl mnop there", "Use SMTP_PASS=<secret> there"],
    ["/home/nodeira/app and /home/app.smith/x", "/home/<user>/app and /home/<user>/x"],
  ])("in %j, which only looks like a name", (text, expected) => {
    expect(redact(text)).toBe(expected);
  });
});

describe("what only names a secret", () => {
  test.each(NO_SECRETS)("stays: %j", (text) => {
    expect(redact(text)).toBe(text);
  });

  test("a service account's home stays for the account itself, and splits no failure", () => {
    expect(createRedactor({ home: "/home/node" })("WORKDIR /home/node/app")).toBe("WORKDIR /home/node/app");
    const under = (user: string) => fingerprintOf(`Error: cannot open /home/${user}/src/shop/db/seed.sql`);
    expect(under("ubuntu")).toBe(under("someone"));
  });

  test("a command keeps the program behind its variables, also when it is redacted again", () => {
    const command = "API_TOKEN=hunter shipit now";
    expect(redact(redactCommand(command, redact))).toBe("API_TOKEN=<secret> shipit now");
    expect(failureOf("Error: refused", { command }).tool).toBe("shipit");
  });
});

test.each([
  ["password: PS&F=t*6xQ9", "password: <secret>"],
  ["[db]\npassword = BvhbXXSsK&zf=SXy", "[db]\npassword = <secret>"],
  ["- name: DB_PASSWORD\n  value: 37S#1&L=CYkFSsKd", "- name: DB_PASSWORD\n  value: <secret>"],
  ["GET /login?password=Winter2026x&page=2", "GET /login?password=<secret>&page=2"],
])("an ampersand ends a value only in a query: %j", (text, redacted) => {
  expect(redact(text)).toBe(redacted);
});
