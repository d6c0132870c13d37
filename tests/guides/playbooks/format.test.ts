import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import * as z from "zod";
import { compile } from "../../../src/guides/playbooks/format/compile.ts";
import { cyclesIn, dependenciesOf, dependentsOf } from "../../../src/guides/playbooks/graph.ts";
import { playbookJsonSchema } from "../../../src/guides/playbooks/schema.ts";
import { PLAYBOOK } from "./support.ts";

const compiled = (files) =>
  compile(
    Object.entries(files).map(([path, text]) => ({ path, text })),
    String,
  );
const card = (fields) => `cards:\n  - id: other\n    title: Other\n    family: memory\n    ${fields}\n`;

test.each([
  ["cards:\n  - id: x\n    title: X\n    family: gremlins\n", 4, "No playbook has the family gremlins"],
  [card("components: [kernel, firmware]"), 5, "the component firmware"],
  [card("components: [Driver]"), 5, "Did you mean driver?"],
  [card("runbook: none"), 5, "the runbook none"],
  [card("probes: none"), 5, "the probe none"],
  [card("fixed_in: { vite: soon }"), 5, "range of versions"],
  [card("checks:\n      - run: this"), 6, "An entry of `checks` must be text"],
  ["\ncards:\n  - { id: Off-Bus, title: X, family: memory }", 3, "duplicate of a.yaml:16"],
  ["cards:\n  - { id: x, family: memory }", 2, "`title` is missing"],
  ["components:\n  - { id: a, depends_on: [b] }\n  - { id: b, depends_on: [a] }", 3, "cycle: b → a → b"],
  ["probes:\n  - { id: p, kind: command, check: kubectl -n gpu drain <node> }", 2, "may only read"],
  ["cards: [\n", 2, "not valid YAML"],
  ["- one", 1, "must be a map"],
  ["format: 2", 1, "newer waysign"],
])("%j is reported at line %i, and dropped alone", (text, line, words) => {
  const { problems, files, cards } = compiled({ "a.yaml": PLAYBOOK, "b.yaml": text });
  expect(problems).toEqual([{ path: "b.yaml", line, message: expect.stringContaining(words) }]);
  expect([files.bad, cards.length]).toEqual([1, 2]);
});

test("dropping a bad file keeps the files that refer to it, and one that it duplicates", () => {
  const bad = "families: [{ id: memory }]\ncards: [{ id: other, title: X, family: gremlins }]";
  expect(compiled({ "a.yaml": bad, "b.yaml": card("") }).cards).toMatchObject([{ source: "b.yaml" }]);
  expect(compiled({ "a.yaml": "families: [{ id: memory }]\nx: [", "b.yaml": card("") }).cards).toHaveLength(
    1,
  );
});

test("files are read as people write them, and an unknown field costs only a report", () => {
  const text =
    "families:\ncards:\n  - &first { id: a, title: A, family: novel_one, codes: [{ name: E, value: 007 }] }\n  - { <<: *first, id: b, phrases: one, phrase: two }";
  const { cards, problems, files } = compiled({ "a.yaml": text, "empty.yaml": "# nothing yet" });
  expect(cards[1]).toMatchObject({ id: "b", codes: [{ value: "007" }], phrases: ["one"] });
  expect([files.bad, problems]).toMatchObject([
    0,
    [{ line: 4, message: expect.stringContaining("Unknown field phrase") }],
  ]);
});

test("line ends, spaces that do not break and fields left empty change nothing", () => {
  const withEmpty = PLAYBOOK.replace("    unless:", "    runbook:\n    fixed_in:\n    unless:").replace(
    "layer: node",
    "layer: node, purpose: ",
  );
  for (const text of [PLAYBOOK.replaceAll("\n", "\r"), PLAYBOOK.replaceAll(": ", ":\u00a0"), withEmpty])
    expect(compiled({ "a.yaml": text })).toEqual(compiled({ "a.yaml": PLAYBOOK }));
});

test("the JSON Schema takes a playbook, and refuses a misspelt field", () => {
  const schema = z.fromJSONSchema(playbookJsonSchema());
  expect(schema.safeParse(parse(PLAYBOOK)).error).toBeUndefined();
  expect(schema.safeParse(parse(card("phrase: x"))).success).toBe(false);
});

test("a damaged file never throws, and each problem has a line", () => {
  const damage = fc.tuple(
    fc.nat(PLAYBOOK.length),
    fc.nat(40),
    fc.constantFrom("", ":", "\n", "[", "*x", "- ", "&a ", "!!int "),
  );
  const property = fc.property(damage, ([place, length, text]) => {
    const { problems } = compiled({
      "a.yaml": PLAYBOOK.slice(0, place) + text + PLAYBOOK.slice(place + length),
    });
    expect(
      problems.filter(({ line, message }) => !(line >= 1) || /undefined|Invalid input/.test(message)),
    ).toEqual([]);
  });
  fc.assert(property, { numRuns: 300 });
});

test("in any graph, dependents mirror dependencies, and a cycle is found where there is one", () => {
  const ids = [..."abcde"];
  const property = fc.property(
    fc.array(fc.subarray(ids, { maxLength: 2 }), { minLength: 5, maxLength: 5 }),
    (needs) => {
      const components = ids.map((id, index) => ({ id, depends_on: needs[index] }));
      for (const id of ids)
        expect(dependentsOf(components, id).sort()).toEqual(
          ids.filter((other) => dependenciesOf(components, other).includes(id)),
        );
      const isCyclic = components.some(({ id, depends_on }) =>
        depends_on.some((need) => need === id || dependenciesOf(components, need).includes(id)),
      );
      expect(cyclesIn(new Map(ids.map((id, index) => [id, needs[index]]))).length > 0).toBe(isCyclic);
    },
  );
  fc.assert(property);
});
