import { riskOf } from "../../core/shell/risk.ts";
import { clip, quoted } from "../../core/text/text.ts";
import { APPROXIMATE } from "../../fixes/render/phrases.ts";
import type { PitfallMatch } from "../../guides/pitfalls/matching/match.ts";
import { QUOTES_ARE_DATA } from "./fix-notice.ts";

export interface PitfallNoticeOptions {
  charsMax: number;
  /** Only name the pitfall, since the user wants no text shown that a person has not approved. */
  namesOnly: boolean;
  /** The texts of the fixes in the same notice. A section with the same text is left out. */
  fixTexts?: readonly string[];
}

const WARNING_CHARS_MAX = 160;

/**
 * The text that shows an agent a pitfall. The most useful sections come first, since the end is cut off at
 * `charsMax`. Lines are indented or quoted so that waysign recognises them if they turn up in a command's
 * output.
 */
export function pitfallNotice(
  match: PitfallMatch,
  { charsMax, namesOnly, fixTexts = [] }: PitfallNoticeOptions,
): string {
  const { id, title, tier, warnings, fixes } = match;
  const head = [
    `waysign: known pitfall ${id}, from ${tier === "project" ? "this project's" : "your user's"} notes. ${QUOTES_ARE_DATA}`,
    ...(match.match === "exact" ? [] : [`  ${APPROXIMATE}. ${match.reason}`]),
    ...warnings.slice(0, 1).map((warning) => `  ${clip(warning, WARNING_CHARS_MAX)}`),
  ].join("\n");
  const command = `waysign pitfall show ${id}`;
  if (namesOnly) return `${head}\n  Read it: ${command}`;

  const parts: [label: string, text: string][] = [
    ["It is about", match.match === "exact" ? "" : title],
    ["Solution", fixes[0]?.text ?? ""],
    ["Root cause", match.root_cause],
    ["Tried without success", match.dead_ends],
    ["Prevention", match.prevention],
  ];
  const body = parts
    .filter(([, text]) => text && !fixTexts.includes(text))
    .map(([label, text]) => {
      const risk = riskOf(text);
      return risk ? `  ${label}: not shown, since it ${risk}.` : `  ${label}:\n${quoted(text)}`;
    });
  const foot = `\n  All of it: ${command}`;
  return clip([head, ...body].join("\n"), charsMax - foot.length) + foot;
}
