import { expect, test } from "vitest";
import { clean } from "../../src/fingerprint/cleaning/clean.ts";

const BARE = ["> web@1.0.0 build", "", "TypeError: x is not a function", "    at main (a.js:1:2)"];

test.each([
  "2025-03-01T10:00:00.1234567Z ",
  "[10:00:00] ",
  "build\tRun tests\t2025-03-01T10:00:00.1234567Z ",
  "Mar  1 10:00:00 host web[812]: ",
  "#12 0.345 ",
  "web-1  | ",
  "web-1  | 2025-03-01T10:00:00Z ",
  "shop_web  | ",
  "10:00:00 web.1  | ",
  "@shop/web:build: ",
  "packages/web build: ",
  "@shop/web: ",
  "[web] ",
  "[0] ",
  "    ",
])("takes off %j", (prefix) => {
  expect(clean(BARE.map((line) => prefix + line).join("\r\n"))).toBe(BARE.join("\n"));
});

test("puts the lines of each service together again", () => {
  expect(clean("web-1 | a\ndb-1  | x\nweb-1 | b")).toBe("a\nb\nx");
});

test("a label before every line needs no other evidence", () => {
  expect(clean("shop_web  | no table")).toBe("no table");
  expect(clean("[web] one\n[web] two")).toBe("one\ntwo");
});

test("an image build's recap counts only when the step's own output is gone", () => {
  const recap = "------\n > [3/4] RUN make:\n0.512 no table\n------";
  expect(clean(`#7 0.512 no table\n${recap}`).trim()).toBe("no table");
  expect(clean(recap).trim()).toBe("no table");
});

test("keeps what a terminal would show", () => {
  expect(clean("10%\r50%\r\x1b[2K\x1b[31merror\x1b[0m: \x1b]8;;file:///a\x07a.c\x1b]8;;\x07\0")).toBe(
    "error: a.c",
  );
});

test.each([
  "fatal error: a\nfatal error: b\nfatal error: c",
  "[db] connection failed",
  "[ERROR] a\n[ERROR]\n[ERROR]   b",
  "error: a\nerror: b\nerror: c",
  "name | count\nshop | 3",
  "error\n  12 | int x;",
])("leaves %j", (text) => {
  expect(clean(text)).toBe(text);
});

test.each([
  [
    "progress that was rubbed out",
    "  0% Scan\b\b\b\b\b\b\b\b\b         \b\b\b\b\b\b\b\b\berror: no",
    "error: no",
  ],
  ["letters that were struck twice", "e\ber\brror: no", "error: no"],
  ["text that nothing was written over", "error: no\b\b", "error: no"],
  ["backspaces at the margin", "\b\berror: no", "error: no"],
])("of %s, what the screen shows is left", (_, output, shown) => {
  expect(clean(output)).toBe(shown);
});

test("output whose lines all end in CR keeps them, but for redrawn progress", () => {
  expect(clean(`${BARE.join("\r")}\r`)).toBe(BARE.join("\n"));
  expect(clean("fetch 10%\rfetch 90%\rError: disk at 100%\rgiving up\n")).toBe(
    "Error: disk at 100%\ngiving up",
  );
  expect(clean("start\nfetching\rdone\n")).toBe("start\ndone\n");
});
