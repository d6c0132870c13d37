import { expect, test } from "vitest";
import { bead, jsonLines, read, titlesOf } from "./support.ts";

test.each([
  ['{\n  "name": "shop"\n}', "JSON, but not an export"],
  ['{"version": "2.0.0", "tasks": [{"label": "build"}]}', "JSON, but not an export"],
  ['[{"id": "a1", "title": "A post", "status": "draft"}]', "JSON, but not an export"],
  ["[1, 2]", "JSON, but not an export"],
  [{ path: "/shop/tasks.json", text: "// Tasks\n{}" }, "line 1: the JSON"],
  ["[]\n", "has no tasks"],
  ['[{"number": 1}]', "entry 1 has no valid `title`"],
  [`${jsonLines(bead("s-1"))}{"id": "s-2", "ti`, "line 2: the JSON that starts here is not valid"],
  [jsonLines(bead("s-1"), bead("s-2", { dependencies: "s-1" })), "entry 2 has no valid `dependencies`"],
  ["name: shop\nservices:\n  db:\n    image: postgres", "YAML"],
  ["tasks:\n  - Schema\n  - API\n  - Docs", "YAML"],
  ['[package]\nname = "shop"\nversion = "1.0.0"', "a file of settings"],
  ['import a from "a";\n\nexport function b() {\n  return a;\n}', "source code"],
  ["# Adds up.\nimport os\n\ndef add(a, b):\n    return a + b", "source code"],
  ["#!/bin/sh\nmake all", "source code"],
  ['title,status\n"Refunds, partial",open\nCoupons,done', "a table"],
  ["title\tstatus\nRefunds\topen", "a table"],
  ["<!doctype html>\n<p>Refunds", "HTML"],
  ["--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n+b", "a patch"],
  ["2026-03-01T10:00:00Z start\n2026-03-01T10:00:01Z stop", "a log"],
  ["/* Copyright.\n   All rights reserved.\n*/\nint a;", "source code"],
  [`Some ${"words that fill a line, ".repeat(3).concat("and\n").repeat(3)}end.`, "prose"],
  ["a\0b\0", "not text"],
  [{ path: "/shop/tasks.csv", text: "title\nRefunds" }, "a table"],
  [{ files: [{ path: "/shop/README.md", text: "- [ ] a" }] }, "no task files"],
])("%j is refused as: %s", (source, cause) => expect(() => read(source)).toThrow(cause));

test.each([
  ["feat: add refunds", "fix: round the VAT"],
  ["[P1] Refunds", "{name} is not replaced"],
  ["Refunds, coupons", "Mail, receipts"],
  ["Remove parse()", "Fix `x = 1;`"],
  ["import the old orders", "package the app"],
])("%j and %j are titles", (...titles) => expect(titlesOf(titles.join("\n"))).toEqual(titles));

test.each([
  "- api: add refunds\n- db: add an index",
  "- Add refunds;\n- Add coupons;",
  "- Add refunds\n  owner: ann\n- Add coupons\n  owner: bob",
])("%j is a list of two", (source) => expect(titlesOf(source)).toHaveLength(2));
