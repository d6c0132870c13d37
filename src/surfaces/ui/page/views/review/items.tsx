// Converts each kind of thing that awaits review (a fix, a rule, a conversation, a case) to one `ReviewItem`
// shape.
import type { ComponentChildren, JSX } from "preact";
import { plural } from "../../../../../core/text/text.ts";
import type { Result } from "../../data/api.ts";
import { type Action, useRequest } from "../../data/hooks.ts";
import { hrefOf } from "../../data/links.ts";
import { FixBody, OtherVersion } from "../../parts/fix.tsx";
import { Field, type FieldReader } from "../../parts/forms.tsx";
import { Table } from "../../parts/layout.tsx";
import { Markdown } from "../../parts/markdown.tsx";
import { Loaded, Warnings } from "../../parts/request-state.tsx";
import { DetailList } from "../../parts/text.tsx";

export interface Decision {
  label: string;
  /** The name of a form field that must be filled in for this decision. */
  needs?: string;
  /** Carries out the decision. Returns undefined if that failed. */
  make(field: FieldReader, run: Action["run"]): Promise<unknown>;
}

export interface ReviewItem {
  key: string;
  kind: string;
  title: string;
  /** The item's details, including any form fields that its decisions read. */
  body: ComponentChildren;
  accept: Decision;
  reject?: Decision;
}

type Proposal = Result<"consolidate">["promote"][number];

const yes = true;

export function fixItem(fix: Result<"review">["fixes"][number]): ReviewItem {
  const { id, version, origin, headline, fingerprint, current, proposed_global: proposed } = fix;
  const subject = current ? "revision" : "fix";
  const judged = { fix: id, version, yes };
  return {
    key: `${id} ${version}`,
    kind: `${origin} ${subject}`,
    title: headline,
    body: (
      <>
        <FixBody fix={fix} />
        {current && <OtherVersion of={current} />}
        {proposed && (
          <Choice name="global">
            Offer it in every project. Fixes for this failure have worked in{" "}
            {plural(proposed.projects, "project")}.
          </Choice>
        )}
        <a href={hrefOf.failure(fingerprint)}>See the failure, or edit the fix</a>
      </>
    ),
    accept: {
      label: "Approve",
      make: (field, run) =>
        run("approve", { ...judged, global: Boolean(field("global")) }, () => `The ${subject} is approved.`),
    },
    reject: { label: "Reject", make: (_, run) => run("reject", judged, () => `The ${subject} is rejected.`) },
  };
}

export function promotionItem({ id, title, why }: Proposal): ReviewItem {
  return {
    key: `promote ${id}`,
    kind: "rule proposal",
    title,
    body: <ProposedRule id={id} why={why} />,
    accept: {
      label: "Promote",
      needs: "rule",
      make: (field, run) =>
        run("rules/promote", { id, rule: field("rule"), yes }, ({ path }) => `The rule is in ${path}.`),
    },
  };
}

function ProposedRule({ id, why }: Pick<Proposal, "id" | "why">): JSX.Element {
  return (
    <Loaded request={useRequest("pitfall/show", { id })}>
      {({ pitfall }) => (
        <>
          <p>{why} As a standing rule, it goes into every agent's instructions.</p>
          <Markdown text={pitfall.solution} />
          <Field label="The rule">
            <input name="rule" defaultValue={pitfall.prevention} />
          </Field>
          <a href={hrefOf.pitfall(id)}>Read the pitfall</a>
        </>
      )}
    </Loaded>
  );
}

export function demotionItem({ id, title, why }: Proposal): ReviewItem {
  return {
    key: `demote ${id}`,
    kind: "obsolete rule",
    title,
    body: <p>{why} Its pitfall stays.</p>,
    accept: {
      label: "Demote",
      make: (_, run) => run("rules/demote", { id, yes }, () => "The rule is taken out."),
    },
  };
}

export function conversationItem({
  id,
  title,
  text,
}: Result<"library/review">["pending"][number]): ReviewItem {
  return {
    key: id,
    kind: "conversation",
    title,
    body: (
      <>
        <Markdown text={text} />
        <Field label="The topic to accept it into">
          <input name="topic" />
        </Field>
        <Choice name="private">Keep it private. Otherwise your team can find it.</Choice>
      </>
    ),
    accept: {
      label: "Accept",
      needs: "topic",
      make: (field, run) =>
        run(
          "library/review",
          { id, topic: field("topic"), visibility: field("private") ? "private" : "team", yes },
          () => "It is in the library.",
        ),
    },
    reject: {
      label: "Reject",
      make: (_, run) =>
        run("library/review", { id, reject: true, yes }, () => "The conversation is rejected."),
    },
  };
}

export function caseItem({
  task,
  title,
  snapshot,
  lacks,
}: Result<"case/list">["waiting"][number]): ReviewItem {
  const { card, family, resolution, evidence } = snapshot;
  const successText = ({ case: { id, status, reasons } }: Result<"case/approve">): string =>
    status === "short"
      ? `Case ${id} falls short, and stays for audit. ${reasons.join(" ")}`
      : `Case ${id} is ${status}.`;
  return {
    key: task,
    kind: "case",
    title,
    body: (
      <>
        <DetailList
          details={{
            Task: <a href={hrefOf.task(task)}>{task}</a>,
            Verdict: card ?? "insufficient evidence",
            Family: family,
            Resolution: resolution,
          }}
        />
        <Table
          columns={["Evidence", "Finding", "Source"]}
          rows={evidence.map((one) => [
            `${one.id} ${one.stance} ${one.card}`,
            one.finding,
            `${one.source} (${one.kind})`,
          ])}
        />
        <Warnings texts={lacks} />
        {lacks.length > 0 && <Choice name="single_claim">Accept one supported claim, and label it so</Choice>}
        <Field label="Why, if you reject it">
          <input name="reason" />
        </Field>
      </>
    ),
    accept: {
      label: "Approve",
      make: (field, run) =>
        run("case/approve", { case: task, single_claim: Boolean(field("single_claim")), yes }, successText),
    },
    reject: {
      label: "Reject",
      needs: "reason",
      make: (field, run) => run("case/reject", { case: task, reason: field("reason"), yes }, successText),
    },
  };
}

function Choice({ name, children }: { name: string; children: ComponentChildren }): JSX.Element {
  return (
    <label class="check">
      <input type="checkbox" name={name} />
      <span>{children}</span>
    </label>
  );
}
