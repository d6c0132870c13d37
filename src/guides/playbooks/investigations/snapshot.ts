// Builds the snapshot of an investigation that is stored in the knowledge base as a case. The symptom, the
// excerpts and the scope's values stay on the board.
import { derivedId } from "../../../core/hash.ts";
import { oneLine } from "../../../core/text/text.ts";
import { PLAYBOOKS } from "../../../knowledge/limits.ts";
import { CASE_FORMAT, type CaseSnapshot } from "../../../knowledge/model/cases.ts";
import { findById } from "../playbooks.ts";
import { maskForCase } from "./masking.ts";
import { componentsOf, familyOf, type InvestigationState } from "./state.ts";

/** A shorter line of output, such as an error code, may well appear in a finding that is not copied. */
const COPIED_LINE_CHARS_MIN = 20;

export const caseIdOf = ({ uid }: { uid: string }): string => `C-${derivedId(10, uid)}`;

/**
 * A case stores only this hash of a scope entry, which is enough to match a caller who states the same one.
 */
export const scopeKey = ([name, value]: [string, string]): string => derivedId(16, name, value.toLowerCase());

export function snapshotOf(state: InvestigationState, resolution: string): CaseSnapshot {
  const { task, playbooks, scope, conclusion, evidence, symptom, fingerprint } = state;
  const mask = (text: string): string => maskForCase(text, scope);
  const card = conclusion && findById(playbooks.cards, conclusion.card);
  const { codes = [], phrases = [], alerts = [], unless = [], disconfirmations = [] } = card ?? {};
  const raw = [symptom, ...evidence.map(({ excerpt }) => excerpt)].join("\n");
  const run = new Set(evidence.flatMap((one) => (one.card === conclusion?.card && one.probe) || []));
  return {
    format: CASE_FORMAT,
    title: mask(task.title),
    resolution: mask(resolution),
    card: conclusion?.card ?? null,
    family: familyOf(state),
    components: componentsOf(state, card ? [card] : []).slice(0, PLAYBOOKS.items),
    scope: Object.entries(scope).map(scopeKey),
    fingerprint,
    signals: { codes, phrases: phrases.slice(0, PLAYBOOKS.items), alerts, unless },
    evidence: evidence.map(({ id, stance, card: about, kind, source, probe, finding }) => ({
      ...{
        id,
        stance: stance === "supports" ? ("supports" as const) : ("refutes" as const),
        card: about,
        kind,
        probe,
      },
      source: mask(source),
      finding: isCopied(finding, raw) ? null : mask(finding),
    })),
    probes: [...run]
      .flatMap((id) => findById(playbooks.probes, id) ?? [])
      .map(({ id, kind, check }) => ({ id, kind, check })),
    disconfirmations,
  };
}

/** Whether a finding is part of the raw output (the symptom and excerpts), or contains a whole line of it. */
function isCopied(finding: string, raw: string): boolean {
  const plain = (text: string): string => oneLine(text).toLowerCase();
  const lines = raw
    .split("\n")
    .map(plain)
    .filter(({ length }) => length >= COPIED_LINE_CHARS_MIN);
  return plain(raw).includes(plain(finding)) || lines.some((line) => plain(finding).includes(line));
}
