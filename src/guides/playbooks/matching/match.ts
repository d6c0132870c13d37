// A playbook card or component as it appears among the matches of a packet, with its placeholders filled in.
import { type Match, type MatchVerdict, shownScore } from "../../../fixes/matching/match.ts";
import { type SolutionView, solutionView } from "../../solution-view.ts";
import { dependenciesOf } from "../graph.ts";
import { fillPlaceholders, type PlaybookScope } from "../placeholders.ts";
import { type Component, findById, type PlaybookCard, type Playbooks, type Probe } from "../playbooks.ts";

export interface ProbeView {
  id: string;
  kind: string;
  check: string;
  supports_if: string | null;
  refutes_if: string | null;
}

/** A matched card, or a component that the text names. It guides an investigation, but is never evidence. */
export interface PlaybookMatch extends Omit<Match, "kind" | "fixes"> {
  kind: "playbook";
  source: string;
  /** Null if the match is a component. */
  family: string | null;
  checks: string[];
  fixes: SolutionView[];
  disconfirmations: string[];
  probes: ProbeView[];
  runbook: string | null;
  /** For a card, the components to look at, in order. For a component, all that it depends on. */
  components: string[];
  package: string | null;
}

export interface PlaybookMatchContext {
  playbooks: Playbooks;
  scope: PlaybookScope;
}

export function cardMatch(
  card: PlaybookCard,
  { score = 1, ...verdict }: MatchVerdict & { score?: number },
  { playbooks, scope }: PlaybookMatchContext,
  remarks: readonly string[] = [],
): PlaybookMatch {
  const { id, title, source, family, runbook = null, components, packaged } = card;
  const fill = (texts: readonly string[]): string[] => texts.map((text) => fillPlaceholders(text, scope));
  return {
    kind: "playbook",
    id,
    title: fillPlaceholders(title, scope),
    ...verdict,
    score: shownScore(verdict, score),
    source,
    family,
    checks: fill(card.checks),
    fixes: fill(card.fixes).map((text) => solutionView(id, text)),
    disconfirmations: fill(card.disconfirmations),
    probes: probesOf(card, { playbooks, scope }),
    runbook,
    components,
    package: packaged?.package ?? null,
    warnings: [
      ...remarks,
      ...(packaged?.isShadow ? [`The package ${packaged.package} is still a shadow one.`] : []),
      ...(packaged?.isSingleClaim ? ["Its case rests on a single claim."] : []),
    ],
  };
}

export function probesOf({ probes }: PlaybookCard, { playbooks, scope }: PlaybookMatchContext): ProbeView[] {
  return probes.flatMap((id) => findById(playbooks.probes, id) ?? []).map((probe) => probeView(probe, scope));
}

function probeView(
  { id, kind, check, supports_if: pro, refutes_if: contra }: Probe,
  scope: PlaybookScope,
): ProbeView {
  const fill = (text: string | undefined): string | null => (text ? fillPlaceholders(text, scope) : null);
  return {
    id,
    kind,
    check: fillPlaceholders(check, scope),
    supports_if: fill(pro),
    refutes_if: fill(contra),
  };
}

export function componentMatch(
  component: Component,
  { playbooks, scope }: PlaybookMatchContext,
): PlaybookMatch {
  const { id, purpose, source, checks } = component;
  return {
    kind: "playbook",
    id,
    title: purpose ?? id,
    match: "exact",
    confidence: "likely",
    reason: "It names this component.",
    score: 1,
    source,
    family: null,
    checks: checks.map((check) => fillPlaceholders(check, scope)),
    fixes: [],
    disconfirmations: [],
    probes: [],
    runbook: null,
    components: dependenciesOf(playbooks.components, id),
    package: null,
    warnings: [],
  };
}
