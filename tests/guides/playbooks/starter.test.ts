import { expect, test } from "vitest";
import { createRedactor } from "../../../src/core/redaction/redact.ts";
import { examine } from "../../../src/fingerprint/analyse.ts";
import { matchCards, rankByFamily } from "../../../src/guides/playbooks/matching/rank.ts";
import { Symptom } from "../../../src/guides/playbooks/matching/signals.ts";
import { FailureSandbox } from "./causes/failure-sandbox.ts";
import { GIT_CAUSES } from "./causes/git.ts";
import { MACHINE_CAUSES, POSTGRES_CAUSES } from "./causes/machine.ts";
import { LOOKALIKES, SETUP_CAUSES } from "./causes/setup.ts";
import { compiledPacks, expectUsable } from "./packs.ts";
import { onServer } from "./support.ts";

const redact = createRedactor();
const both = compiledPacks(["starter", "gpu"], redact);
const cards = both.cards.filter(({ source }) => source === "starter");

/** More general cards that are expected to match too, after the specific one. */
const FOLLOWERS = { "lock-file-conflict": ["merge-conflict"] };

const rowsOf = (causes) =>
  Object.entries(causes).flatMap(([id, ways]) => ways.map((cause, index) => [id, index + 1, cause]));

/** Matches the cards against the output as a hook sees it: cleaned and redacted. */
async function expectCards(cause, ids) {
  const { stages, failure } = examine(await cause(new FailureSandbox()), redact);
  const hits = rankByFamily(matchCards(both.cards, new Symptom(stages.text)));
  expect(failure, stages.text).toBeDefined();
  expect(
    hits.map(({ card }) => card.id),
    stages.text,
  ).toEqual(ids);
}

const expectOwnCard = (id, _way, cause) => expectCards(cause, [id, ...(FOLLOWERS[id] ?? [])]);

test("the two packs have no problem together, and redaction changes nothing in them", () => {
  expect(both.problems).toEqual([]);
  expect(both).toEqual(compiledPacks(["starter", "gpu"]));
});

test("every card has a real cause here, and something safe to say", () => {
  const caused = Object.keys({ ...GIT_CAUSES, ...SETUP_CAUSES, ...MACHINE_CAUSES, ...POSTGRES_CAUSES });
  expect(cards.map(({ id }) => id).sort()).toEqual(caused.sort());
  expect(cards.length).toBeGreaterThanOrEqual(25);
  cards.forEach(expectUsable);
});

test.each([GIT_CAUSES, SETUP_CAUSES, MACHINE_CAUSES].flatMap(rowsOf))("%s, caused in way %i", expectOwnCard);

onServer("with PostgreSQL", () => {
  test.each(rowsOf(POSTGRES_CAUSES))("%s, caused in way %i", expectOwnCard);
});

test.each(Object.entries(LOOKALIKES))("no card is for %s", (_name, cause) => expectCards(cause, []));
