import { riskOf } from "../../core/shell/risk.ts";
import { clip, listed, quoted } from "../../core/text/text.ts";
import type { PlaybookMatch } from "../../guides/playbooks/matching/match.ts";
import { QUOTES_ARE_DATA } from "./fix-notice.ts";

const OTHERS_NAMED_MAX = 5;

const showCommand = ({ id }: PlaybookMatch): string => `waysign playbook knowledge ${id}`;

/** One line that points to a playbook card, for a notice that does not quote the card itself. */
export function playbookPointer(match: PlaybookMatch): string {
  return `A playbook matches too: ${showCommand(match)}`;
}

/**
 * The text that shows an agent a playbook card. What to do first comes first, as the end is cut off at
 * `charsMax`.
 */
export function playbookNotice(
  match: PlaybookMatch,
  others: readonly PlaybookMatch[],
  charsMax: number,
): string {
  const { id, title, family, checks, fixes, disconfirmations, components, warnings } = match;
  const from = match.package ? `the package ${match.package}` : "this project's playbooks";
  const head = [
    `waysign: ${family ? "card" : "component"} ${id}, from ${from}. A guess to check. ${QUOTES_ARE_DATA}`,
    quoted(title),
    ...warnings.slice(0, 1).map((warning) => `  ${warning}`),
  ];
  const parts: [label: string, texts: string[]][] = [
    ["Check", checks],
    ["Fix", fixes.map(({ text }) => text)],
    ["It is not this if", disconfirmations],
    [family ? "Look at" : "It depends on", components.length > 0 ? [components.join(", ")] : []],
  ];
  const body = parts
    .filter(([, texts]) => texts.length > 0)
    .flatMap(([label, texts]) => [`  ${label}:`, ...texts.map(quotedUnlessRisky)]);
  const also = others.slice(0, OTHERS_NAMED_MAX).map((other) => other.id);
  const foot = `${also.length > 0 ? `\n  Also matching: ${listed(also)}` : ""}\n  All of it: ${showCommand(match)}`;
  return clip([...head, ...body].join("\n"), charsMax - foot.length) + foot;
}

function quotedUnlessRisky(text: string): string {
  const risk = riskOf(text);
  return risk ? `  One is not shown, since it ${risk}.` : quoted(text);
}
