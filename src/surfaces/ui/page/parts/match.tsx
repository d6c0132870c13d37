// Shows the matches of a search or a recall, of every kind: failures, pitfalls, playbooks and library
// documents.
import type { JSX } from "preact";
import { clip } from "../../../../core/text/text.ts";
import type { AnyMatch } from "../../../../recall/packet/packet.ts";
import { hrefOf } from "../data/links.ts";
import { FixBody } from "./fix.tsx";
import { FailureBadges } from "./fix-badges.tsx";
import { Markdown } from "./markdown.tsx";
import { Warnings } from "./request-state.tsx";
import { Badge, Output, TitledList } from "./text.tsx";

const EXCERPT_CHARS = 500;
/** A match may begin in the middle of a long table. Markdown would run its rows together. */
const ROWS_WITHOUT_HEAD = /^\|.*\n\|(?![ :|-]+\n)/;

export const KIND_NAMES: Record<AnyMatch["kind"], string> = {
  failure: "Failure",
  pitfall: "Pitfall",
  playbook: "Playbook",
  card: "Card",
  topic: "Topic",
  trace: "Conversation",
};

export function Matches({ matches }: { matches: readonly AnyMatch[] }): JSX.Element {
  return (
    <ul class="stack bare">
      {matches.map((match, index) => (
        <li key={index} class="panel padded stack tight">
          <div class="row">
            <Badge>{KIND_NAMES[match.kind]}</Badge>
            {match.match === "exact" ? (
              <Badge tone="good">exact</Badge>
            ) : (
              <Badge tone="warn">Approximate: confirm before reuse</Badge>
            )}
            {match.kind === "failure" && (
              <FailureBadges preexisting={match.preexisting} flaky={match.flaky} />
            )}
            <span class="note">{match.confidence} confidence</span>
          </div>
          <h2>
            <a href={addressOf(match)}>{match.title}</a>
          </h2>
          <p class="note">
            {match.reason} Source: {sourceOf(match)}
          </p>
          <Warnings texts={match.warnings} />
          <Content match={match} />
        </li>
      ))}
    </ul>
  );
}

function Content({ match }: { match: AnyMatch }): JSX.Element {
  if (match.kind === "failure") {
    const [best, ...others] = match.fixes;
    if (!best) return <p class="note">It has no fix yet.</p>;
    return (
      <div class="aside stack tight">
        <FixBody fix={best} />
        {others.length > 0 && <a href={addressOf(match)}>All {match.fixes.length} fixes</a>}
      </div>
    );
  }
  if ("section" in match) {
    const Excerpt = ROWS_WITHOUT_HEAD.test(match.text) ? Output : Markdown;
    return (
      <div class="aside">
        <Excerpt text={clip(match.text, EXCERPT_CHARS)} />
      </div>
    );
  }
  const texts = match.fixes.map(({ text }) => text);
  return (
    <div class="aside stack tight">
      {match.kind === "playbook" ? (
        <>
          <TitledList title="Check" texts={match.checks} />
          <TitledList title="Fix" texts={texts} />
        </>
      ) : (
        <Markdown text={texts.join("\n\n") || "It has no solution yet."} />
      )}
      <Warnings texts={match.fixes.flatMap(({ warnings }) => warnings)} />
    </div>
  );
}

function addressOf(match: AnyMatch): string {
  if ("section" in match) return hrefOf.document(match.id, match.namespace, match.section);
  if (match.kind !== "playbook") return hrefOf[match.kind](match.id);
  return match.family === null ? hrefOf.component(match.id) : hrefOf.card(match.id);
}

function sourceOf(match: AnyMatch): string {
  if (match.kind === "failure") return `failure ${match.id}`;
  return "section" in match ? `${match.source} · ${match.section}` : match.source;
}
