// Stores investigations and their evidence on the board. An investigation is a task that also has a symptom
// and the evidence that agents have added.
import type { Agent } from "../../../../coord/agents/agent.ts";
import type { Board } from "../../../../coord/board.ts";
import { selectTasks, type Task } from "../../../../coord/tasks/task.ts";
import { WaysignError } from "../../../core/errors.ts";
import { INVESTIGATION } from "../../../knowledge/limits.ts";
import type { PlaybookScope } from "../placeholders.ts";
import type { SourceKind } from "../source-kinds.ts";

/** Every field has been redacted. */
export interface Investigation {
  symptom: string;
  fingerprint: string | null;
  scope: PlaybookScope;
}

export interface EvidenceInput {
  stance: "supports" | "refutes" | "retracts";
  /** The card that the evidence is about, or a name such as `novel_disk` for a cause that has no card. */
  card: string;
  family: string;
  kind: SourceKind;
  source: string;
  probe: string | null;
  retracts: number | null;
  finding: string;
  excerpt: string;
}

export interface EvidenceRecord extends EvidenceInput {
  number: number;
  atMs: number;
  agent: string;
}

export const evidenceId = (number: number): string => `E-${number}`;

export function saveInvestigation(board: Board, { uid }: Task, { scope, ...rest }: Investigation): void {
  board.run(
    `INSERT INTO investigations VALUES (:uid, :symptom, :fingerprint, :scope, NULL) ON CONFLICT DO UPDATE
     SET symptom = excluded.symptom, fingerprint = excluded.fingerprint, scope = excluded.scope`,
    { uid, ...rest, scope: JSON.stringify(scope) },
  );
}

/** Evidence can be added to any task, so a task without a stored investigation gets an empty one. */
export function investigationOf(board: Board, task: Task): Investigation & { isReviewed: boolean } {
  const row = board.get<Omit<Investigation, "scope"> & { scope: string; reviewed: number | null }>(
    "SELECT symptom, fingerprint, scope, reviewed_up_to AS reviewed FROM investigations WHERE task_uid = ?",
    task.uid,
  );
  const { symptom = "", fingerprint = null, scope = "{}", reviewed = null } = row ?? {};
  return { symptom, fingerprint, scope: JSON.parse(scope), isReviewed: reviewed !== null };
}

/** All of a task's evidence, oldest first, including retractions and what they retract. */
export function evidenceOf(board: Board, { uid }: Task): EvidenceRecord[] {
  return board.all(
    `SELECT number, at AS atMs, agent, stance, card, family, kind, source, probe, retracts, finding, excerpt
     FROM evidence WHERE task_uid = ? ORDER BY number`,
    uid,
  );
}

/** The evidence that still counts: neither a retraction nor retracted. */
export function withoutRetracted(evidence: readonly EvidenceRecord[]): EvidenceRecord[] {
  const retracted = new Set(evidence.map(({ retracts }) => retracts));
  return evidence.filter(({ number, stance }) => stance !== "retracts" && !retracted.has(number));
}

/** Adding the same finding twice returns the first record. */
export function addEvidence(board: Board, agent: Agent, task: Task, finding: EvidenceInput): EvidenceRecord {
  return board.write(({ wallMs: atMs }) => {
    const all = evidenceOf(board, task);
    const isSame = (one: EvidenceRecord): boolean =>
      (["stance", "card", "kind", "source", "probe", "retracts", "finding"] as const).every(
        (field) => one[field] === finding[field],
      );
    const known = (finding.stance === "retracts" ? all : withoutRetracted(all)).find(isSame);
    if (known) return known;
    if (all.length >= INVESTIGATION.evidence) throw tooMuchEvidence();
    board.run("INSERT OR IGNORE INTO investigations VALUES (?, '', NULL, '{}', NULL)", task.uid);
    const row = { ...finding, atMs, agent: agent.name };
    board.run(
      `INSERT INTO evidence VALUES (NULL, :uid, :atMs, :agent, :stance, :card, :family, :kind, :source, :probe, :retracts, :finding, :excerpt)`,
      { ...row, uid: task.uid },
    );
    return { ...row, number: board.number("SELECT last_insert_rowid()") };
  });
}

function tooMuchEvidence(): WaysignError {
  return new WaysignError("too_large", {
    message: `An investigation has at most ${INVESTIGATION.evidence} pieces of evidence.`,
    next: "Nothing changed. Ask for its `verdict`, or begin another.",
  });
}

export function markReviewed(board: Board, { uid }: Task, evidence: readonly EvidenceRecord[]): void {
  board.write(() =>
    board.run(
      "UPDATE investigations SET reviewed_up_to = ? WHERE task_uid = ?",
      evidence.at(-1)?.number ?? 0,
      uid,
    ),
  );
}

export function reviewedInvestigations(board: Board): Task[] {
  return selectTasks(
    board,
    "WHERE uid IN (SELECT task_uid FROM investigations WHERE reviewed_up_to IS NOT NULL)",
  );
}

/** The finished investigations that have evidence which no person has reviewed yet. */
export function awaitingReview(board: Board): Task[] {
  return selectTasks(
    board,
    `WHERE status = 'done' AND NOT cancelled AND uid IN (
       SELECT task_uid FROM investigations JOIN evidence USING (task_uid) WHERE evidence.number > coalesce(reviewed_up_to, 0)
     ) ORDER BY number`,
  );
}
