import fc from "fast-check";
import { expect, test } from "vitest";
import { compile } from "../../../src/guides/playbooks/format/compile.ts";
import { decideCase } from "../../../src/guides/playbooks/investigations/approval.ts";
import { isGuidance } from "../../../src/guides/playbooks/investigations/sources.ts";
import { weighEvidence } from "../../../src/guides/playbooks/investigations/weigh.ts";
import { approvedCase, investigate, LOGGED, newProject, onServer, PLAYBOOK, PROBED } from "./support.ts";

/** As in "+a log" for a log that supports the card a, and "-a command!" for a probe that refutes it. */
const evidenceFrom = (...notes) =>
  notes.map((note, index) => {
    const [, sign, card, kind, probe, source = kind] = /^([+-])(\w) (\w+)(!)?(?: (.+))?$/.exec(note);
    return {
      id: `E-${index + 1}`,
      stance: sign === "+" ? "supports" : "refutes",
      card,
      kind,
      source,
      probe: probe ?? null,
    };
  });

test.each([
  [[], undefined],
  [["-a log"], undefined],
  [["+a log", "+b metric"], undefined],
  [["+a log", "-a metric"], undefined],
  [["+a log", "+a log other", "+a log third"], "low"],
  [["+a log same", "+a metric same"], "low"],
  [["+a log", "+a command!", "-a metric"], "low"],
  [["+a log", "+a metric"], "medium"],
  [["+a log", "+a command!", "+b metric"], "medium"],
  [["+a log", "+a command!", "-b metric"], "high"],
])("the evidence %j gives the confidence %s", (notes, confidence) => {
  expect(weighEvidence(evidenceFrom(...notes)).conclusion?.confidence).toBe(confidence);
});

test("a verdict cites only support for its card, and neither order nor repetition moves it", () => {
  const note = fc
    .tuple(fc.constantFrom("+a", "+b", "-a", "-b"), fc.constantFrom("log", "metric", "command!"))
    .map((parts) => parts.join(" "));
  const property = fc.property(fc.array(note, { maxLength: 7 }), (notes) => {
    const evidence = evidenceFrom(...notes);
    const [{ conclusion }, other] = [
      weighEvidence(evidence),
      weighEvidence([...evidence, ...evidence.slice(0, 2)].reverse()).conclusion,
    ];
    expect([other?.card, other?.confidence]).toEqual([conclusion?.card, conclusion?.confidence]);
    const supporting = evidence.filter(
      ({ card, stance }) => card === conclusion?.card && stance === "supports",
    );
    expect(conclusion?.supporting.evidence ?? []).toEqual(supporting.map(({ id }) => id));
    expect(supporting.length > 0).toBe(conclusion !== undefined);
  });
  fc.assert(property, { numRuns: 300 });
});

test.each([
  [["+a log", "+a command!"], "corroborated", "corroborated"],
  [[], "insufficient", "insufficient"],
  [["+a log", "+a command!", "-a metric"], "contradicted by E-3", "contradicted by E-3"],
  [["+a command!"], "one kind of source", "single_claim"],
  [["+a log", "+a metric"], "No probe", "single_claim"],
  [["+a log", "+a metric", "+b log"], "No probe", "no single claim"],
])("the gates make of %j: %s, and as a single claim: %s", (notes, ...expected) => {
  for (const [index, allowsSingleClaim] of [false, true].entries()) {
    const { status, path, reasons } = decideCase({ evidence: evidenceFrom(...notes) }, { allowsSingleClaim });
    expect(status === "approved" ? path : reasons.join(" ")).toContain(expected[index]);
  }
});

test.each([
  ["gpu.yaml", true],
  ["the off-bus card", true],
  ["card: off-bus (gpu.yaml)", true],
  ["step 2 in docs/playbooks/gpu.yaml", true],
  ["the runbook drain, step 2", true],
  ["a past case on gpu-3", true],
  ["waysign recall", true],
  ["card 3's front panel", false],
  ["case 4 of the failing test", false],
  ["kubectl diff -f gpu.yaml", false],
  ["dmesg, as off-bus suggests", false],
])("whether the source %j is only guidance", (source, is) => {
  const playbooks = compile([{ path: "docs/playbooks/gpu.yaml", text: PLAYBOOK }], String);
  expect(isGuidance(source, playbooks, "docs/playbooks")).toBe(is);
});

onServer("an investigation", () => {
  test("a card and a past case that both match give no verdict, and evidence does", async () => {
    const west = await newProject();
    const past = await approvedCase(west);
    const task = await investigate(west);
    const verdict = () => west.json(["verdict", task]);
    expect((await west.json(["status"])).tasks).toMatchObject([{ id: task, holder: "west" }]);
    expect(await verdict()).toMatchObject({
      ...{ verdict: "insufficient_evidence", card: null, confidence: null, cites: [] },
      next_check: { probe: "count", check: "ssh gpu-7 nvidia-smi -L" },
      context: { label: "Context, not evidence", cards: [{ id: "off-bus" }], cases: [{ id: past.id }] },
    });
    for (const source of ["docs/playbooks/gpu.yaml", "off-bus", `like ${past.id}`])
      await west.json(["evidence", task, ...LOGGED.slice(0, -1), source], { exit: 2 });
    await west.json(["evidence", task, ...LOGGED.slice(0, 3)], { exit: 2 });
    const refusalOf = async (words, exit) => (await west.json(["evidence", task, ...words], { exit })).error;
    expect((await refusalOf(LOGGED.with(2, "offbus"), 3)).next).toBe("Did you mean off-bus?");
    expect((await refusalOf(PROBED.with(4, "free"), 2)).message).toContain("free is no probe of off-bus");

    for (const words of [LOGGED, LOGGED, PROBED])
      await west.json(["evidence", task, ...words], { as: "east" });
    expect(await verdict()).toMatchObject({
      ...{
        verdict: "supported",
        card: "off-bus",
        family: "hardware",
        confidence: "high",
        cites: ["E-3", "E-4"],
      },
      next_check: { check: "See whether: Every GPU is listed." },
    });
    await west.json(["evidence", task, "Wrong node", "--retracts", "E-4"]);
    expect(await verdict()).toMatchObject({
      confidence: "low",
      cites: ["E-3"],
      evidence: { length: 3 },
      next_check: { probe: "count" },
    });
    expect((await west.cli(["verdict", task])).stdout).toMatch(
      /with low confidence.*E-5 retracts E-4.*context, not evidence/s,
    );
  });
});
