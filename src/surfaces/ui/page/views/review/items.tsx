// Converts a fix, a rule or a conversation that awaits review to a `ReviewItem`.
import { plural } from "../../../../../core/text/text.ts";
import type { Result } from "../../data/api.ts";
import { hrefOf } from "../../data/links.ts";
import { FixBody, OtherVersion } from "../../parts/fix.tsx";
import { Markdown } from "../../parts/markdown.tsx";
import { DetailList } from "../../parts/text.tsx";
import type { ReviewItem } from "./decide.tsx";
import { Choice, TextField } from "./drafts.tsx";

type Worklist = Result<"consolidate">;

const yes = true;

export const promotionKey = (id: string): string => `promote-${id}`;

export function fixItem(fix: Result<"review">["fixes"][number]): ReviewItem {
  const { id, version, digest, origin, headline, fingerprint, current, proposed_global: proposed } = fix;
  const subject = current ? "revision" : "fix";
  const judged = { fix: id, version, seen: digest, yes };
  const successText =
    (verdict: string) =>
    ({ changed, fix: { global } }: Result<"approve">): string =>
      changed
        ? `The ${subject} is ${verdict}${global && !fix.global ? " for every project" : ""}.`
        : `The ${subject} was ${verdict} already. Nothing changed.`;
  return {
    key: id,
    digest,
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
        run("approve", { ...judged, global: Boolean(field("global")) }, successText("approved")),
    },
    reject: { label: "Reject", make: (_, run) => run("reject", judged, successText("rejected")) },
  };
}

export function promotionItem({
  id,
  digest,
  title,
  why,
  rule,
  solution,
}: Worklist["promote"][number]): ReviewItem {
  const judged = { id, seen: digest, yes };
  const promotedText = ({ path, referenced_from: files }: Result<"rules/promote">): string =>
    `The rule is in ${path}${files.length > 0 ? "" : ", but no file of instructions refers agents to that"}.`;
  return {
    key: promotionKey(id),
    digest,
    kind: "rule proposal",
    title,
    body: (
      <>
        <p>{why} As a standing rule, it goes into every agent's instructions.</p>
        <Markdown text={solution} />
        <DetailList details={{ Prevention: rule }} />
        <TextField name="rule" label="The rule" initial={rule} />
        <a href={hrefOf.pitfall(id)}>Read the pitfall</a>
      </>
    ),
    accept: {
      label: "Promote",
      needs: "rule",
      make: (field, run) => run("rules/promote", { ...judged, rule: field("rule") }, promotedText),
    },
    reject: {
      label: "Reject",
      make: (_, run) =>
        run("rules/reject", judged, () => "The rule is rejected. You can undo that under Rules."),
    },
  };
}

export function demotionItem({ id, digest, title, why }: Worklist["demote"][number]): ReviewItem {
  return {
    key: `demote-${id}`,
    digest,
    kind: "obsolete rule",
    title,
    body: <p>{why} Demoting takes only the rule out.</p>,
    accept: {
      label: "Demote",
      make: (_, run) => run("rules/demote", { id, seen: digest, yes }, () => "The rule is taken out."),
    },
  };
}

export function conversationItem({
  id,
  digest,
  title,
  text,
}: Result<"library/review">["pending"][number]): ReviewItem {
  const judged = { id, seen: digest, yes };
  return {
    key: id,
    digest,
    kind: "conversation",
    title,
    body: (
      <>
        <Markdown text={text} />
        <TextField name="topic" label="The topic to accept it into" />
        <Choice name="private">Keep it private. Otherwise your team can find it.</Choice>
      </>
    ),
    accept: {
      label: "Accept",
      needs: "topic",
      make: (field, run) =>
        run(
          "library/review",
          { ...judged, topic: field("topic"), visibility: field("private") ? "private" : "team" },
          () => "It is in your library.",
        ),
    },
    reject: {
      label: "Reject",
      make: (_, run) =>
        run("library/review", { ...judged, reject: true }, () => "The conversation is rejected."),
    },
  };
}
