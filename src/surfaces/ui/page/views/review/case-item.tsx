// Converts a finished investigation, or a case that is reviewed again, to a `ReviewItem`.
import type { Result } from "../../data/api.ts";
import { hrefOf } from "../../data/links.ts";
import { Table } from "../../parts/layout.tsx";
import { Warnings } from "../../parts/request-state.tsx";
import { Age, DetailList } from "../../parts/text.tsx";
import type { ReviewItem } from "./decide.tsx";
import { Choice, TextField } from "./drafts.tsx";

export const CASE_STATES = { approved: "Approved", short: "Falls short", rejected: "Rejected" };

/** `named` is what the decision is on: the investigation's task, or the id of the stored case. */
export function caseItem(found: Result<"case/show"> & { title?: string }, named: string): ReviewItem {
  const { id, digest, task, snapshot, reviews, lacks, title = snapshot.title } = found;
  const { card, family, resolution, evidence } = snapshot;
  const judged = { case: named, seen: digest, yes: true };
  return {
    key: id,
    digest,
    kind: "case",
    title,
    body: (
      <>
        <DetailList
          details={{
            Task: task && <a href={hrefOf.task(task)}>{task}</a>,
            Verdict: card ?? "insufficient evidence",
            Family: family,
            Resolution: resolution,
          }}
        />
        <Table
          columns={["Evidence", "Finding", "Source"]}
          rows={evidence.map((one) => [
            `${one.id} ${one.stance} ${one.card}`,
            one.finding ?? "A line of output",
            `${one.source} (${one.kind})`,
          ])}
        />
        {reviews.length > 0 && (
          <Table
            columns={["Review", "By", "When", "Reasons"]}
            rows={reviews.map(({ status, agent, at, reasons }) => [
              CASE_STATES[status],
              agent,
              <Age key={at} at={at} />,
              reasons.join(" "),
            ])}
          />
        )}
        <Warnings texts={lacks} />
        {lacks.length > 0 && (
          <p class="note">
            More evidence comes from <code>waysign evidence {task ?? "TASK"}</code>
            {task ? "" : ", on the board where it was investigated"}. That puts the case into the queue again.
          </p>
        )}
        {found.may_be_single_claim && (
          <Choice name="single_claim">Accept one supported claim, and label it so</Choice>
        )}
        <TextField name="reason" label="Why, if you reject it" />
      </>
    ),
    accept: {
      label: "Approve",
      make: (field, run) =>
        run("case/approve", { ...judged, single_claim: Boolean(field("single_claim")) }, successText),
    },
    reject: {
      label: "Reject",
      needs: "reason",
      make: (field, run) => run("case/reject", { ...judged, reason: field("reason") }, successText),
    },
  };
}

function successText({ case: { id, status, path, reasons } }: Result<"case/approve">): string {
  if (status === "short")
    return `Case ${id} falls short. ${reasons.join(" ")} You can try it again under Cases.`;
  return `Case ${id} is ${status}${path === "single_claim" ? " as a single claim" : ""}.`;
}
