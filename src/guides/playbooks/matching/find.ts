// Finds the playbook cards and components that match a failure or a query. It needs only the files and the
// board, so it works without the knowledge base.
import { ifWritable } from "../../../../coord/sqlite/fault.ts";
import { APPROXIMATE_MATCHES_MAX } from "../../../core/limits.ts";
import { creditFor, describeTypos } from "../../../core/search/typos.ts";
import { listed, plural } from "../../../core/text/text.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import { PLAYBOOKS } from "../../../knowledge/limits.ts";
import { componentNamed, componentsIn } from "../graph.ts";
import { type Guidance, readGuidance, recordShadowMatches } from "../packages.ts";
import type { PlaybookScope } from "../placeholders.ts";
import { describeProblem, findById, isNovel } from "../playbooks.ts";
import { cardMatch, componentMatch, type PlaybookMatch, type PlaybookMatchContext } from "./match.ts";
import { type MatchedCard, matchCards, rankByFamily } from "./rank.ts";
import { Symptom } from "./signals.ts";

export interface PlaybookQuery {
  /** A failure's output or a search query. It must be redacted already, and so must `words`. */
  text: string;
  /** The text for the search by similar words. It defaults to `text`. */
  words?: string;
  fingerprint?: string;
  versions?: Record<string, string>;
  scope?: PlaybookScope;
  /** For `search`, which pages: every card that matches is given, the similar ones after the exact ones. */
  listsAll?: boolean;
  /** Set for words that somebody has typed, and never for a failure's output. */
  forgivesTypos?: boolean;
}

/** A match from a shadow package, which is one still on trial. It is shown without checks or fixes. */
export interface ShadowHint {
  package: string;
  card: string;
  family: string;
  title: string;
}

export interface Diagnosis {
  matches: PlaybookMatch[];
  /** The family of the best exact match that applies to the project's versions. Never a novel family. */
  leading_family: string | null;
  hints: ShadowHint[];
  warnings: string[];
  /** Set only if every playbook file is bad. It has the first problem of each file. */
  faults?: string[];
}

const SIGNALS_NAMED_MAX = 3;

/** Returns undefined if the project has neither playbooks nor packages. */
export async function diagnose(workspace: Workspace, query: PlaybookQuery): Promise<Diagnosis | undefined> {
  const playbooks = await readGuidance(workspace);
  const { files, cards, unmergedCards, packageWarnings: refusals } = playbooks;
  if (files.all + cards.length + unmergedCards.length + refusals.length === 0) return undefined;
  const matchContext = { playbooks, scope: query.scope ?? {} };
  const symptom = new Symptom(query.text, query.fingerprint);

  const exact = await exactMatches(workspace, matchCards(cards, symptom), matchContext, query);
  const weaker =
    exact.length > 0 && !query.listsAll ? [] : await weakerMatches(workspace, matchContext, query, symptom);
  const shown = query.listsAll ? exact : exact.slice(0, PLAYBOOKS.matches);
  const more = exact.length - shown.length;
  return {
    matches: [...shown, ...weaker.filter(({ id }) => !exact.some((card) => card.id === id))],
    leading_family: exact.find(({ confidence }) => confidence === "high")?.family ?? null,
    hints: hintsFrom(workspace, playbooks, matchCards(unmergedCards, symptom), query),
    ...guidanceWarnings(
      playbooks,
      more > 0 ? [`${plural(more, "more card")} of the playbooks match too.`] : [],
    ),
  };
}

async function exactMatches(
  workspace: Workspace,
  matchedCards: readonly MatchedCard[],
  matchContext: PlaybookMatchContext,
  { versions }: PlaybookQuery,
): Promise<PlaybookMatch[]> {
  const rangesOf = ({ card }: MatchedCard) => ({
    affects: Object.entries(card.affects_versions),
    fixedIn: Object.entries(card.fixed_in),
  });
  const ranges = matchedCards.map(rangesOf);
  const hasRanges = ranges.some(({ affects, fixedIn }) => affects.length + fixedIn.length > 0);
  const check = hasRanges
    ? await (await import("../../pitfalls/versions/check.ts")).loadVersionCheck(workspace, ranges, versions)
    : undefined;
  const versionResults = new Map(matchedCards.map((matched) => [matched, check?.(rangesOf(matched))]));
  const applies = (matched: MatchedCard): boolean => versionResults.get(matched)?.isAffected !== false;

  // A card about versions that the project does not use is shown last, and does not affect the ranking.
  return [
    ...rankByFamily(matchedCards.filter(applies)),
    ...matchedCards.filter((matched) => !applies(matched)),
  ].map((matched) => {
    const { card, signals } = matched;
    const reason = `It has ${listed(signals.slice(0, SIGNALS_NAMED_MAX).map(({ what }) => what))}.`;
    const ifApplies = isNovel(card.family) ? "likely" : "high";
    const confidence = applies(matched) ? ifApplies : "tentative";
    return cardMatch(
      card,
      { match: "exact", confidence, reason },
      matchContext,
      versionResults.get(matched)?.remarks,
    );
  });
}

/** What matches without a card's signal: the card with that id, or else named components and similar cards. */
async function weakerMatches(
  { caller }: Workspace,
  matchContext: PlaybookMatchContext,
  { text, words = text, listsAll, forgivesTypos }: PlaybookQuery,
  symptom: Symptom,
): Promise<PlaybookMatch[]> {
  const { playbooks } = matchContext;
  const byId = findById(playbooks.cards, text.trim());
  if (byId)
    return [cardMatch(byId, { match: "exact", confidence: "high", reason: "It has this id." }, matchContext)];
  const whole = /\s/.test(text.trim()) ? undefined : componentNamed(playbooks.components, text.trim());
  const named = (whole ? [whole] : componentsIn(playbooks.components, text)).slice(0, PLAYBOOKS.components);
  const components = named.map((component) => componentMatch(component, matchContext));
  // A hook shows no approximate matches, so it need not search for them.
  if (caller.hasDeadline) return components;

  const { similarCards } = await import("./similar.ts");
  const possible = playbooks.cards.filter((card) => !symptom.rulesOut(card));
  const limit = listsAll ? possible.length : APPROXIMATE_MATCHES_MAX;
  const { found, typos } = await similarCards(playbooks, possible, words, { limit, forgivesTypos });
  const reason = `It has no code or phrase of this card, only similar words.${describeTypos(typos)}`;
  const similar = found.map(({ card, coverage }) => {
    const score = coverage * creditFor(typos);
    return cardMatch(card, { match: "approximate", confidence: "tentative", reason, score }, matchContext);
  });
  return [...components, ...similar];
}

function hintsFrom(
  { board }: Workspace,
  { showsHints: hints }: Guidance,
  matchedCards: readonly MatchedCard[],
  { fingerprint = "" }: PlaybookQuery,
): ShadowHint[] {
  const cards = matchedCards.map(({ card }) => card);
  if (cards.length > 0) ifWritable(() => recordShadowMatches(board, cards, fingerprint));
  return (hints ? cards : []).slice(0, APPROXIMATE_MATCHES_MAX).map(({ id, family, title, packaged }) => ({
    package: packaged?.package ?? "",
    card: id,
    family,
    title,
  }));
}

/** Warnings about the playbook files and packaged cases that were left out, followed by `others`. */
export function guidanceWarnings(
  { problems, files, packageWarnings: refusals }: Guidance,
  others: readonly string[] = [],
): Pick<Diagnosis, "warnings" | "faults"> {
  const firstOfEach = new Map(
    problems
      .filter(({ isMinor }) => !isMinor)
      .map((problem) => [problem.path, problem] as const)
      .reverse(),
  );
  const reasons = [...firstOfEach.values()].reverse().map(describeProblem);
  const dropped = reasons
    .slice(0, APPROXIMATE_MATCHES_MAX)
    .map((reason) => `A playbook is left out. ${reason}`);
  const more =
    reasons.length > dropped.length ? ["`waysign playbook check` names more that are left out."] : [];
  return {
    warnings: [...dropped, ...more, ...new Set(refusals), ...others],
    faults: files.all > 0 && files.bad === files.all ? reasons : undefined,
  };
}
