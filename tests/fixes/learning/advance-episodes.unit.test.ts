import fc from "fast-check";
import { expect, test } from "vitest";
import { linesBetween } from "../../../src/fixes/learning/changes/lines-between.ts";
import { completesFix, followsFix } from "../../../src/fixes/learning/changes/was-applied.ts";
import { times } from "../../support/scratch.ts";
import { FakeAgent } from "./fake-agent.ts";

const added = ({ diff }) => diff.match(/^\+(?!\+\+).*/gm);

test("what was tried and not kept is a dead end, and what was kept is part of the fix", () => {
  const agent = new FakeAgent({ a: "", b: "", c: "" }).fail();
  agent.write({ b: "wrong\n" }).fail().run("npm ci").fail();
  agent.write({ b: "half\n" }).run("npm run generate").fail().write({ c: "rest\n" }).pass();
  expect(agent.fixes.A).toMatchObject({
    files: ["b", "c"],
    commands: ["npm run generate"],
    deadEnds: [{ files: ["b"], diff: expect.stringContaining("+wrong") }, { commands: ["npm ci"] }],
  });
});

test("when one failure is replaced by another, each gets its own part", () => {
  const agent = new FakeAgent({ config: "" })
    .fail("no region")
    .write({ config: "region=eu\n" })
    .fail("no port");
  expect(agent.fixes).toEqual({});
  agent.write({ config: "region=eu\nport=80\n" }).pass();
  expect([added(agent.fixes["no region"]), added(agent.fixes["no port"])]).toEqual([
    ["+region=eu"],
    ["+port=80"],
  ]);
});

test.each([
  ["SyntaxError: Unterminated string", 'region="eu\n'],
  ["no such region", 'region="ue"\n'],
  ["ReferenceError at config:1", "region\n"],
])("a slip that led to %s is not in the first failure's fix", (next, slip) => {
  const agent = new FakeAgent({ config: "" }).fail().write({ config: slip }).fail(next);
  expect(added(agent.write({ config: 'region="eu"\n' }).pass().fixes.A)).toEqual(['+region="eu"']);
});

test("a failure that only hid another gets no fix", () => {
  const agent = new FakeAgent({ a: "" }).fail().write({ a: "slip\n" }).fail("B").write({ a: "" }).fail();
  expect(Object.keys(agent.write({ a: "right\n" }).pass().fixes)).toEqual(["A"]);
});

test("only a rerun with nothing in between is a retry, even after an edit that did not help", () => {
  const agent = new FakeAgent({ a: "" })
    .fail()
    .run("cat a")
    .fail()
    .write({ a: "idle\n" })
    .fail()
    .run("sleep 9")
    .pass();
  expect([agent.retries, agent.fixes]).toEqual([[false, true], {}]);
  expect(new FakeAgent().fail().run("echo A=1 >> .env").pass()).toMatchObject({ retries: [], fixes: {} });
});

test.each(["git add -A; make", "npm run test:setup; make", "CI=1 make", "timeout 99 make"])(
  "`%s` is no plain retry",
  (line) => {
    expect(new FakeAgent().fail().run(line).retries).toEqual([]);
  },
);

test.each(["LANG=C make", "sudo make"])("`%s` is a fix, and no retry", (command) => {
  const { retries, fixes } = new FakeAgent().fail().run(command);
  expect([retries, fixes.A.commands]).toEqual([[], [command]]);
});

test("a checkout voids the episode, until it fails again", () => {
  const agent = () =>
    new FakeAgent({ a: "", b: "" }).fail().write({ a: "theirs\n" }).run("git checkout other");
  expect(agent().pass()).toMatchObject({ retries: [], fixes: {} });
  expect(agent().fail().write({ b: "mine\n" }).pass().fixes.A.files).toEqual(["b"]);
});

test.each([
  [Object.fromEntries(times(11, (index) => [`f${index}.c`, "x\n"]))],
  [{ "one.c": times(201, (index) => `line ${index}\n`).join("") }],
])("a change too large to be one fix gives only its files", (files) => {
  const paths = Object.keys(files);
  const agent = new FakeAgent(Object.fromEntries(paths.map((path) => [path, ""])));
  const [fix] = Object.values(
    agent
      .fail(`bad ${paths.join(", ")}`)
      .run("npm ci")
      .write(files)
      .pass().fixes,
  );
  expect([fix.doubt, fix.diff, fix.commands, fix.files.length]).toEqual([
    "too_large",
    undefined,
    [],
    paths.length,
  ]);
});

const SUITE = 'test("adds", () => {\n  assert(add(1, 1) === 2);\n});\n';

test.each([
  [true, { "cart.test.js": SUITE.replace("test(", "test.skip(") }],
  [true, { "cart.test.js": SUITE.replace("  assert", "  // assert") }],
  [true, { "cart.test.js": "" }],
  [true, { "cart.test.js": null }],
  [true, { "tests/test_pay.py": "@pytest.mark.xfail\n" }],
  [true, { "package.json": '"test": "jest || true"\n' }],
  [true, { "cart.test.js": `/*\n${SUITE}*/\n` }],
  [true, { "cart.test.js": SUITE.replace("  assert", "  return;\n  assert") }],
  [true, { "cart.test.js": null, "cart.test.js.bak": SUITE }],
  [true, { "pytest.ini": "addopts = --ignore=test_pay.py\n" }],
  [true, { "package.json": '"test": "node --test ok.test.js"\n' }],
  [false, { "cart.test.js": SUITE.replace("=== 2", "=== 3") }],
  [false, { "cart.test.js": null, "sum.test.js": SUITE }],
  [false, { "query.js": "rows.skip(10);\nconst page = { skip: true };\n" }],
])("weakened tests: %s for %j", (isWeakened, files) => {
  const tracked = {
    ...Object.fromEntries(Object.keys(files).map((path) => [path, ""])),
    "cart.test.js": SUITE,
  };
  const { doubt } = new FakeAgent(tracked).fail().write(files).pass().fixes.A;
  expect(doubt).toBe(isWeakened ? "tests_weakened" : undefined);
});

test("a fix recurs in another agent's spacing, and a recorded one by what its words quote", () => {
  const { A: change } = new FakeAgent({ a: "" })
    .fail()
    .write({ a: "port = 'x';\n" })
    .run("npm ci")
    .pass().fixes;
  const work = (text, ...commands) => ({ files: [{ path: "a", ...linesBetween("", text) }], commands });
  const judged = (fix, done) => [followsFix(fix, done), completesFix(fix, done)];
  expect(judged({ change }, work('port="x"\nmore\n', "npm ci"))).toEqual([true, true]);
  expect(judged({ change }, work('port="x"\n'))).toEqual([true, false]);
  expect(judged({ change }, work('port="y"\n', "npm ci"))).toEqual([false, false]);
  expect(judged({ text: "Run npm ci first" }, work("", "npm ci"))).toEqual([true, true]);
  expect(judged({ text: "Run `npm install sharp`" }, work("", "npm install"))).toEqual([false, false]);
  expect(judged({ text: "Set `port = 80`, then `make clean`" }, work("port=80\n"))).toEqual([true, false]);
});

test("whatever an agent does, a fix holds only what it did since the failure, and a dead end nothing of the fix", () => {
  const action = fc.oneof(
    fc.record({ path: fc.constantFrom("a", "b"), text: fc.constantFrom("", "one\n", "two\n", "one\ntwo\n") }),
    fc.record({ command: fc.constantFrom("npm ci", "sh gen.sh", "cat a", "git checkout other") }),
    fc.record({ command: fc.constant("make"), error: fc.constantFrom("A", "B", undefined) }),
  );
  fc.assert(
    fc.property(fc.array(action, { maxLength: 25, size: "max" }), (actions) => {
      const agent = new FakeAgent({ a: "", b: "" });
      actions.forEach((one, index) => {
        const before = agent.learned.length;
        if (one.path) agent.write({ [one.path]: one.text });
        else agent.run(one.command, one.error && `error: ${one.error}`);
        for (const { episode, change } of agent.learned.slice(before)) {
          const opened = actions.flatMap((other, at) => (other.command ? at : []))[episode.openedAtMs - 1];
          const between = actions.slice(opened, index).map(({ path, command }) => path ?? command);
          expect([one.command, one.error]).toEqual(["make", undefined]);
          expect(between).not.toContain("git checkout other");
          expect(between).toEqual(expect.arrayContaining([...change.files, ...change.commands]));
          expect(change.commands).not.toContain("cat a");
          expect(
            change.deadEnds
              .flatMap(({ commands }) => commands)
              .filter((command) => change.commands.includes(command)),
          ).toEqual([]);
        }
      });
    }),
    { numRuns: 500 },
  );
});
