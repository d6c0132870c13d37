import { expect, test } from "vitest";
import { storeLinks } from "../../../src/fixes/board-copy/failures/links.ts";
import { fixesByCause } from "../../../src/fixes/board-copy/fixes/fix-copy.ts";
import { linkOf } from "../../../src/knowledge/model/links.ts";
import { boardWithAgents, NO_PORT, NO_REGION, occurrenceFrom } from "./support.ts";

const TYPE_ERROR = "src/cart.ts(4,11): error TS2304: Cannot find name 'total'.";
const OTHER_TYPE_ERROR = "src/tax.ts(9,3): error TS2322: Type 'string' is not assignable to type 'number'.";
const ONE_ERROR = occurrenceFrom(TYPE_ERROR, "tsc");
const TWO_ERRORS = occurrenceFrom(`${TYPE_ERROR}\n${OTHER_TYPE_ERROR}`, "tsc");

const missingModule = (name) =>
  occurrenceFrom(`Error: Cannot find module '${name}'\nRequire stack:\n- /shop/app.js`, "node app.js");
const setup = (command) => ({ kind: "setup", commands: [command] });
const matches = (board, { failure }) => fixesByCause(board, failure).map(({ fix, by }) => [fix.text, by]);

test("a fix matches another failure that has its cause, after that failure's own fixes", () => {
  const { board, record } = boardWithAgents();
  record("Rewrite both", TWO_ERRORS);
  record("Import total", ONE_ERROR);
  expect(matches(board, TWO_ERRORS)).toEqual([
    ["Rewrite both", "fingerprint"],
    ["Import total", "cause"],
  ]);
  expect(matches(board, occurrenceFrom(OTHER_TYPE_ERROR, "tsc"))).toEqual([["Rewrite both", "cause"]]);
  expect(matches(board, NO_PORT)).toEqual([]);
});

test("installing all packages matches any missing module, while a note or a single package does not", () => {
  const { board, record, learn } = boardWithAgents();
  record("Add dayjs", missingModule("dayjs"));
  learn(missingModule("dayjs"), setup("npm install dayjs"));
  learn(missingModule("dayjs"), setup("npm ci"));
  expect(matches(board, missingModule("dayjs"))).toHaveLength(3);
  expect(matches(board, missingModule("lodash"))).toEqual([["Run `npm ci` first", "any name"]]);
});

test("the same install for two missing modules is one fix", () => {
  const { learn } = boardWithAgents();
  const [first, second] = ["dayjs", "lodash"].map((name) => learn(missingModule(name), setup("npm ci")));
  expect(second.id).toBe(first.id);
});

test("a lint rule's set-up fix matches the rule's other messages, while a note does not", () => {
  const { board, record, learn } = boardWithAgents();
  const unused = (name) =>
    occurrenceFrom(`app.py:1:8: F401 [*] \`${name}\` imported but unused\nFound 1 error.`, "ruff check");
  record("Delete the import of os", unused("os"));
  learn(unused("os"), setup("ruff check --fix"));
  expect(matches(board, unused("sys"))).toEqual([["Run `ruff check --fix` first", "kind"]]);
});

test("linked failures share their fixes", () => {
  const { board, record } = boardWithAgents();
  record("Set the region");
  storeLinks(board, "board", 1, [linkOf(NO_REGION.failure.fingerprint, NO_PORT.failure.fingerprint)]);
  expect(matches(board, NO_PORT)).toEqual([["Set the region", "fingerprint"]]);
});
