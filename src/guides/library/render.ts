// Renders the results of the `library …` operations as text, for the CLI and for MCP.
import type { ResultOf } from "../../core/operations/operation.ts";
import { paint } from "../../core/terminal/colour.ts";
import { labelledQuotation, lines, quotation, sections, table, wrap } from "../../core/terminal/layout.ts";
import { listed, plural } from "../../core/text/text.ts";
import { renderWarning } from "../../fixes/render/fixes.ts";
import type { libraryAdd } from "./operations/add.ts";
import type { libraryEdit, libraryList, libraryReindex } from "./operations/cards.ts";
import type { libraryReview, libraryStage } from "./operations/conversations.ts";
import type { libraryEval } from "./operations/eval.ts";
import type { libraryFeedback, libraryShow } from "./operations/show-and-feedback.ts";
import type { libraryAbsorb } from "./operations/topics.ts";

type Problems = ResultOf<typeof libraryList>["problems"];
type ProposalView = ResultOf<typeof libraryAbsorb>["proposals"][number];

const CARDS_SHOWN_MAX = 10;

export function renderAddedCards(result: ResultOf<typeof libraryAdd>): string {
  const { added, updated, unchanged, unreadable, incomplete, folder } = result;
  return lines(
    ...unreadable.map(({ source, reason, next }) =>
      wrap(`${source} cannot be read: ${reason}. ${next ?? ""}`),
    ),
    wrap(`${added} added, ${updated} updated and ${unchanged} unchanged, in ${folder}`),
    added + updated + unchanged + unreadable.length === 0 && "No source of a known kind was found there.",
    incomplete > 0 &&
      wrap(
        `For an agent to complete: ${plural(incomplete, "card")}. See \`waysign library list --incomplete\`.`,
      ),
  );
}

const renderProblems = (problems: Problems): string =>
  lines(...problems.map(({ path, message }) => wrap(`${path} is left out. ${message}`)));

export function renderLibrary(result: ResultOf<typeof libraryList>): string {
  const { documents, total, other_namespaces: others, problems, folder } = result;
  const stateOf = ({ missing, outdated }: (typeof documents)[number]): string =>
    (outdated && "outdated") || (missing.length > 0 ? "incomplete" : "");
  const columns = [
    { title: "ID" },
    { title: "VISIBLE" },
    { title: "STATE" },
    { title: "TITLE", shrinks: true },
  ];
  return sections(
    documents.length > 0 &&
      table(
        columns,
        documents.map((one) => [one.id, one.visibility, stateOf(one), one.title]),
      ),
    lines(
      wrap(
        total > 0
          ? `${documents.length} of ${total}, in ${folder}`
          : "None. Save a source with `waysign library add`.",
      ),
      documents.some(stateOf) &&
        wrap("To complete a card, read it with `library show` and write with `library edit`."),
      others.length > 0 && wrap(`With --namespace there is more: ${listed(others)}.`),
    ),
    renderProblems(problems),
  );
}

export function renderDocument({ document, from, total }: ResultOf<typeof libraryShow>): string {
  const { id, title, source, namespace, visibility, claim_level: level } = document;
  return sections(
    lines(
      wrap(`${id} (${[namespace, visibility, level].filter(Boolean).join(", ")}). Source: ${source}`),
      quotation(title),
    ),
    ...document.sections.map(({ section, under, text }, index, all) => {
      const above = under !== all[index - 1]?.under && under;
      const heading = lines(above && `${above}:`, section);
      return lines(total > 1 && `Section ${from + index} of ${total}`, quotation(`${heading}\n\n${text}`));
    }),
    labelledQuotation("Sections without text", document.empty_sections.join(", ")),
  );
}

export function renderCounts({ document }: ResultOf<typeof libraryFeedback>): string {
  const counted = ["returned", "relevant", "irrelevant", "used"] as const;
  return table(
    [
      { title: "SECTION", shrinks: true },
      ...counted.map((name) => ({ title: name.toUpperCase(), align: "right" as const })),
    ],
    document.sections.map(({ section, counts }) => [section, ...counted.map((name) => String(counts[name]))]),
  );
}

export function renderEdited({ card: { id, missing } }: ResultOf<typeof libraryEdit>): string {
  return wrap(
    `Wrote ${id}. ${missing.length > 0 ? `It still needs ${listed(missing)}.` : "It is complete."}`,
  );
}

export function renderRebuilt({
  documents,
  embedded,
  problems,
  into,
}: ResultOf<typeof libraryReindex>): string {
  return lines(
    wrap(`Indexed ${plural(documents, "file")} in ${into}`),
    embedded > 0 && `Embedded ${plural(embedded, "section")}.`,
    renderProblems(problems),
  );
}

export function renderProposals({ proposals, unplaced }: ResultOf<typeof libraryAbsorb>): string {
  return sections(
    ...proposals.map(renderProposal),
    lines(
      proposals.length === 0 && "No topic has anything new.",
      proposals.some(({ written }) => !written) &&
        wrap("A person accepts them with `waysign library absorb --yes`, or one with --topic."),
      unplaced.length > 0 &&
        wrap(`In no topic: ${plural(unplaced.length, "card")}. Place one with \`--topic NAME --card ID\`.`),
    ),
  );
}

function renderProposal({ topic, visibility, is_new: isNew, cards, changed, written }: ProposalView): string {
  const rows = cards.slice(0, CARDS_SHOWN_MAX).map(({ id, title, reason }) => [id, title, `by ${reason}`]);
  const conflicts = written?.conflicts
    ? `It sets out ${plural(written.conflicts, "possible conflict")}.`
    : "";
  return lines(
    paint("bold", `${isNew ? "New topic" : "Topic"} (${visibility})`),
    quotation(topic),
    rows.length > 0 && table([{ title: "" }, { title: "", shrinks: true }, { title: "" }], rows),
    cards.length > rows.length && `and ${plural(cards.length - rows.length, "more card")}`,
    changed.length > 0 && `Changed or gone since the topic was written: ${plural(changed.length, "card")}.`,
    written && wrap(`Wrote ${written.path} ${conflicts}`),
  );
}

export function renderStaged({ staged, more, capturing }: ResultOf<typeof libraryStage>): string {
  if (staged.length === 0)
    return wrap(`Nothing new to stage. ${capturing ? "" : "The setting `library.conversations` is off."}`);
  return lines(
    table(
      [{ title: "ID" }, { title: "TITLE", shrinks: true }],
      staged.map(({ id, title }) => [id, title]),
    ),
    wrap(`${more ? "There are more. " : ""}A person reads them with \`waysign library review\`.`),
  );
}

export function renderReviewed({ pending, reviewed }: ResultOf<typeof libraryReview>): string {
  if (reviewed?.card) return wrap(`${reviewed.id} is now ${reviewed.card}, cited in ${reviewed.topic}`);
  if (reviewed) return `Rejected ${reviewed.id}.`;
  if (pending.length === 0) return "Nothing waits for a review. `waysign library stage` makes candidates.";
  return sections(
    ...pending.map(({ id, path, text }) => lines(wrap(`${id}, in ${path}`), quotation(text))),
    wrap(
      "Accept one with `waysign library review ID --topic NAME`, or give --reject. You may edit its file first.",
    ),
  );
}

export function renderScores({
  groups,
  passed,
  total,
  failures,
  labels,
  warnings,
}: ResultOf<typeof libraryEval>): string {
  const rows = [...groups, { group: "all", passed, total }];
  return sections(
    ...failures.map(({ query, problems }) => lines("Failed:", quotation([query, ...problems].join("\n  ")))),
    table(
      [
        { title: "GROUP", shrinks: true },
        { title: "PASSED", align: "right" },
      ],
      rows.map((row) => [row.group, `${row.passed} of ${row.total}`]),
    ),
    lines(labels && wrap(`Labels: ${labels}`), ...warnings.map(renderWarning)),
  );
}
