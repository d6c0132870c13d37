// Cases (finished investigations that a person has reviewed) and packages of cases, in the form in which they
// are stored, sent and backed up.
import * as z from "zod/mini";
import { digestOf } from "../../core/hash.ts";
import { CASES, INVESTIGATION, NOTE_CHARS_MAX, PLAYBOOKS } from "../limits.ts";

export const CASE_FORMAT = 1;
export const CASE_STATUSES = ["approved", "short", "rejected"] as const;
const CASE_PATHS = ["corroborated", "single_claim"] as const;
export const PACKAGE_STATUSES = ["shadow", "active"] as const;

/** The limit is twice that of the input, because redaction can make a text longer. */
const text = z.string().check(z.maxLength(2 * NOTE_CHARS_MAX), z.regex(/^[^\0]*$/));
const listOf = <Item extends z.ZodMiniType>(item: Item, max: number = PLAYBOOKS.items) =>
  z.array(item).check(z.maxLength(max));
const texts = listOf(text);

const signals = z.object({
  codes: listOf(z.object({ name: text, value: text })),
  phrases: texts,
  alerts: texts,
});

const evidence = z.object({
  id: text,
  stance: z.enum(["supports", "refutes"]),
  card: text,
  kind: text,
  source: text,
  probe: z.nullable(text),
  /** Null if the evidence was only a line of a log. */
  finding: z.nullable(text),
});

export const caseSnapshot = z.object({
  format: z.literal(CASE_FORMAT),
  title: text,
  resolution: text,
  /**
   * The playbook card and the family that the evidence led to. Both are null if the evidence was
   * insufficient.
   */
  card: z.nullable(text),
  family: z.nullable(text),
  components: texts,
  /**
   * Hashes of what was affected, such as a node. They show that two cases share one without revealing its
   * name.
   */
  scope: texts,
  fingerprint: z.nullable(text),
  signals: z.extend(signals, { unless: texts }),
  evidence: listOf(evidence, INVESTIGATION.evidence),
  probes: listOf(z.object({ id: text, kind: text, check: text })),
  disconfirmations: texts,
});

export const caseDecision = z.object({
  status: z.enum(CASE_STATUSES),
  /** The route by which the case qualified for approval. */
  path: z.nullable(z.enum(CASE_PATHS)),
  reasons: texts,
});

const caseReview = z.extend(caseDecision, { at: z.iso.datetime(), agent: text });

export const caseRecord = z.object({
  id: text,
  at: z.iso.datetime(),
  machine: z.nullable(text),
  status: z.enum(CASE_STATUSES),
  priorAt: z.nullable(z.iso.datetime()),
  snapshot: caseSnapshot,
  reviews: z.array(caseReview),
});

export const packageEntries = listOf(
  z.object({ caseId: text, family: text, phrases: texts }),
  CASES.perPackage,
);
export const packageRecord = z.object({
  name: text,
  status: z.enum(PACKAGE_STATUSES),
  entries: packageEntries,
});

export type CaseSnapshot = z.output<typeof caseSnapshot>;
export type CaseDecision = z.output<typeof caseDecision>;
export type CaseRecord = z.output<typeof caseRecord>;
export type PackageRecord = z.output<typeof packageRecord>;

export interface Case extends CaseRecord {
  /**
   * Whether the case counts as earlier experience for new investigations: it is approved, and its grace
   * period is over.
   */
  isPrior: boolean;
}

export function describeLastReview({ status, reviews }: Case): string {
  return `Its last review, by ${reviews.at(-1)?.agent}, left it ${status === "short" ? "short of evidence" : status}.`;
}

export type PackagedCase = PackageRecord["entries"][number] &
  Pick<CaseDecision, "path"> & { snapshot: CaseSnapshot };

/** A package of cases, with only those of its cases that are priors now. */
export interface Package extends Pick<PackageRecord, "name" | "status"> {
  cases: PackagedCase[];
}

/** Changes with a package's status and with any of its cases. A package that does not exist has one too. */
export const packageDigest = (known: Package | undefined): string =>
  digestOf(
    known?.status,
    known?.cases.map(({ caseId, family, phrases }) => [caseId, family, phrases]),
  );
