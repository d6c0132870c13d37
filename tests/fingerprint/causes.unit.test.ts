import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { analyse } from "../../src/fingerprint/analyse.ts";
import { keysOf, missingOf, sharesCause } from "../../src/fingerprint/causes/keys.ts";
import { CAUSES_MAX } from "../../src/fingerprint/limits.ts";

const failure = (command, output, exitCode = 1) =>
  analyse({ command, output, exitCode, cwd: "/work/shop", worktree: "/work/shop" }, (text) => text);

const sharesKind = (one, other) => keysOf(one.causes).some((key) => keysOf(other.causes).includes(key));

const pytest = (name, error, file = "shop/cart.py") => `______________ ${name} ______________

tests/test_shop.py:9: in ${name}
    checkout(cart)
${file}:31: in total
    return sum(line["price"] for line in lines)
E   ${error}
`;

const bun = (name, error, file = "cart.ts") => `error: ${error}
      at total (/work/shop/src/${file}:4:11)
      at <anonymous> (/work/shop/src/shop.test.ts:9:3)
(fail) shop > ${name} [1.20ms]
`;

describe("one bug has one cause", () => {
  const KEY = "KeyError: 'price'";
  const script = `Traceback (most recent call last):
  File "/work/shop/main.py", line 3, in <module>
    checkout(cart)
  File "/work/shop/shop/cart.py", line 35, in total
    return sum(line["price"] for line in lines)
${KEY}`;

  const long = `______________ test_all ______________

    def test_all():
>       checkout(cart)

tests/test_shop.py:9:
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _

    def total(lines):
>       return sum(line["price"] for line in lines)
E       ${KEY}

shop/cart.py:31: KeyError`;

  test.each([
    ["from another test", "pytest -k refund", pytest("test_refund", KEY)],
    ["beside another error", "pytest", pytest("test_tax", "ValueError: no rate") + pytest("test_pay", KEY)],
    ["in a longer report", "pytest --tb=long", long],
    ["from another entry point", "python main.py", script],
  ])("%s", (_, command, output) => {
    const [first, second] = [failure("pytest", pytest("test_pay", KEY)), failure(command, output)];
    expect([first.fingerprint === second.fingerprint, sharesCause(first, second)]).toEqual([false, true]);
  });

  test("under Bun, whose report stands above the test's name", () => {
    const error = "a cart must have a currency";
    const first = failure("bun test", `src/shop.test.ts:\n${bun("pays", error)}`);
    const second = failure(
      "bun test",
      `src/shop.test.ts:\n${bun("adds", "no rate", "tax.ts")}${bun("refunds", error)}`,
    );
    expect(first.causes).toMatchObject([{ test: "shop > pays", text: expect.stringContaining(error) }]);
    expect([second.causes.length, sharesCause(first, second)]).toEqual([2, true]);
  });

  test("and the same words from another file are another", () => {
    const other = failure("pytest", pytest("test_pay", KEY, "shop/invoice.py"));
    expect(sharesKind(failure("pytest", pytest("test_pay", KEY)), other)).toBe(false);
  });
});

test.each([
  ["bash: line 1: turbo: command not found", "program", "turbo"],
  ["sh: 1: turbo: not found", "program", "turbo"],
  ["zsh: no such file or directory: ./node_modules/.bin/turbo", "program", "turbo"],
  ['exec: "turbo": executable file not found in $PATH', "program", "turbo"],
  ["ModuleNotFoundError: No module named 'yaml'", "module", "yaml"],
  ["Error: Cannot find module 'yaml'", "module", "yaml"],
  ['npm error Missing script: "lint"', "script", "lint"],
  ["error: Environment variable not found: DATABASE_URL.", "variable", "DATABASE_URL"],
  ["Error: DATABASE_URL is not set", "variable", "DATABASE_URL"],
  ["Error: ENOENT: no such file or directory, open 'dist/app.js'", "file", "dist/app.js"],
])("what is missing is known by its name: %s", (output, what, name) => {
  expect(missingOf(failure("make", output))).toEqual([{ what, name }]);
});

test("a module of the same name in another language is another cause, and of another kind", () => {
  const python = failure("make", "ModuleNotFoundError: No module named 'yaml'");
  expect(sharesKind(python, failure("make", "Error: Cannot find module 'yaml'"))).toBe(false);
});

test("errors that differ only in a name or a path are of one kind, and have different causes", () => {
  const [first, second] = ["cart_v2.db", "stock.db"].map((name) =>
    failure("shopctl check", `error: the schema of '${name}' is older than this version allows`),
  );
  expect([sharesKind(first, second), sharesCause(first, second)]).toEqual([true, false]);
});

test("a linter's findings are of one kind by their rule", () => {
  const [first, second] = [
    "a.py:3:1: F401 `os` imported but unused",
    "b.py:9:1: F401 `re` imported but unused",
  ].map((line) => failure("ruff check", line));
  expect([first.causes[0].rule, sharesKind(first, second)]).toEqual(["F401", true]);
});

test.each([
  ["a segfault", "./shop", "Segmentation fault (core dumped)", 139],
  ["a bare timeout", "npm test", "Error: timed out", 1],
  ["silence", "make", "", 2],
  [
    "only the names of tests",
    "go test ./... | tail -3",
    "--- FAIL: TestPay (0.00s)\nFAIL\nFAIL\tshop\t0.1s",
    0,
  ],
])("%s names no cause", (_, command, output, exitCode) => {
  expect(failure(command, output, exitCode).causes).toEqual([]);
});

test("a cause is found among any other failing tests, in any order, and the list is bounded", () => {
  const word = fc.stringMatching(/^[a-z]{4,8}$/);
  const own = pytest("test_pay", "KeyError: 'price'");
  fc.assert(
    fc.property(fc.uniqueArray(word, { maxLength: 40 }), fc.nat(CAUSES_MAX - 1), (names, at) => {
      const others = names.map((name) => pytest(`test_${name}`, `KeyError: 'no_${name}'`, `shop/${name}.py`));
      const mixed = failure("pytest", others.toSpliced(at, 0, own).join(""));
      expect(sharesCause(failure("pytest", own), mixed)).toBe(true);
      expect(mixed.causes.length).toBeLessThanOrEqual(CAUSES_MAX);
    }),
  );
});
