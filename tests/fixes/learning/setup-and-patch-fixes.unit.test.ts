// A set-up fix or a patch holds what fixed the failure, and none of the agent's other work.
import { describe, expect, test } from "vitest";
import { FakeAgent } from "./fake-agent.ts";

const NO_CLIENT = "Error: Cannot find module './generated/client'\n    at load (src/db.js:1:16)";
const BAD_TOTAL = "TypeError: cart.items is not iterable\n    at total (src/cart.js:4:11)";
const FILES = {
  "src/cart.js": "",
  "src/mail.js": "",
  "src/tax.js": "",
  "tools/prepare-db.sh": "",
  "tools/x.sh": "",
};

const after = (output, ...lines) =>
  [...lines, "npm test"].reduce(
    (agent, line) => agent.run(line),
    new FakeAgent(FILES).run("npm test", output),
  );

describe("a set-up step is kept on evidence", () => {
  test.each([
    ["it installs", NO_CLIENT, "npm ci"],
    ["it generates", NO_CLIENT, "npx prisma generate"],
    ["it is the only step, and a tracked script", NO_CLIENT, "sh tools/x.sh"],
    ["the output names it", "error: the cache is damaged. Run `shopctl repair` to mend it", "shopctl repair"],
    ["it makes what is missing", "cat: .env.test: No such file or directory", "cp .env.example .env.test"],
  ])("%s", (_, output, step) => {
    expect(after(output, step).fixTexts).toEqual([`Run \`${step}\` first`]);
  });

  test.each([
    "terraform apply -auto-approve",
    "kill 16681",
    "curl -X POST http://localhost:9/flush",
    "sh /tmp/try.sh",
    "cp /tmp/tmp.Xa81bQ/client.js generated/client",
  ])("`%s` is not", (step) => {
    expect(after(NO_CLIENT, step, "npm ci").fixTexts).toEqual(["Run `npm ci` first"]);
    expect(after(NO_CLIENT, step).fixTexts).toEqual([]);
  });

  test("a build on the line of the tests counts", () => {
    const agent = new FakeAgent(FILES).run("npm test", NO_CLIENT).run("npm run build && npm test");
    expect(agent.fixTexts).toEqual(["Run `npm run build` first"]);
  });

  test("a build is never the fix for a missing variable", () => {
    const { findings } = after(
      "Error: Missing DATABASE_URL\n    at connect (src/db.js:2:9)",
      "npm run build",
    );
    expect(findings.flatMap(({ causes }) => causes)).toEqual([]);
  });
});

describe("a patch", () => {
  const patch = (files, output = BAD_TOTAL) =>
    Object.values(new FakeAgent(FILES).run("npm test", output).write(files).run("npm test").fixes)[0];

  test("has the files that the error points to, and only names the others", () => {
    const fix = patch({
      "src/cart.js": "items ?? []\n",
      "src/mail.js": "half done\n",
      "customers.csv": "Ada,1\n",
    });
    expect(fix).toMatchObject({ files: ["src/cart.js"], otherFiles: ["customers.csv", "src/mail.js"] });
    expect(JSON.stringify(fix)).not.toMatch(/half done|Ada/);
  });

  test("has a new file that a kept hunk imports", () => {
    const fix = patch({
      "src/cart.js": 'import { list } from "./list.js";\n',
      "src/list.js": "",
      "notes.txt": "x\n",
    });
    expect(fix.files).toEqual(["src/cart.js", "src/list.js"]);
  });

  test("where nothing points anywhere, has a few tracked files and no untracked one", () => {
    const fix = patch({ "src/tax.js": "rate = 1\n", "scratch.js": "x\n" }, "error: the totals do not add up");
    expect(fix.files).toEqual(["src/tax.js"]);
  });

  test("is not the line that was printed to find the cause, nor a file that this line mentions", () => {
    const fix = patch({
      "src/cart.js": 'console.log("customers.json");\n',
      "src/tax.js": "rate = 1\n",
      "customers.json": "[]\n",
    });
    expect(fix.files).toEqual(["src/tax.js"]);
  });

  test("for a failed assertion has the file of the function that it calls", () => {
    const output = "____ test_all ____\n\n>   assert round_tax(9) == 2\nE   assert 1 == 2";
    expect(
      patch({ "src/tax.js": "def round_tax(net):\n", "src/mail.js": "half done\n" }, output).files,
    ).toEqual(["src/tax.js"]);
  });

  test("only names the untracked settings that were missing", () => {
    const fix = patch({ "local.json": '{"dbpw": "hunter"}\n' }, "Error: Cannot find module './local.json'");
    expect([fix.files, fix.diff, fix.otherFiles]).toEqual([["local.json"], undefined, undefined]);
  });

  test("that silences a rule waits for a person", () => {
    expect(patch({ "src/cart.js": "// @ts-ignore\n" }).doubt).toBe("unsafe");
  });

  test("is learned through a stash and its pop", () => {
    const agent = new FakeAgent(FILES).run("npm test", BAD_TOTAL).write({ "src/cart.js": "items ?? []\n" });
    agent.run("git stash").run("npm test", BAD_TOTAL).run("git stash pop").run("npm test");
    expect(agent.fixTexts).toEqual(["Changed src/cart.js"]);
    expect(agent.findings.map(({ kind }) => kind)).toEqual(["preexisting", "resolved"]);
  });

  test.each([
    [
      "pytest",
      "FAILED tests/test_cart.py::test_total - KeyError: 'items'",
      "pytest -k test_total",
      "1 passed, 4 deselected in 0.02s",
    ],
    [
      "dotnet test",
      "Starting test execution\n  Failed Shop.CartTests.Total [3 ms]\n  Error Message:\n   no items",
      "dotnet test --filter Total",
      "Passed!  - Failed:     0, Passed:     1, Skipped:     0, Total:     1",
    ],
  ])("is learned from a rerun of `%s` with only the failing test", (command, output, rerun, passed) => {
    const agent = new FakeAgent(FILES)
      .run(command, output)
      .write({ "src/cart.js": "fixed\n" })
      .run(rerun, passed, 0);
    expect(agent.fixTexts).toEqual(["Changed src/cart.js"]);
  });
});
