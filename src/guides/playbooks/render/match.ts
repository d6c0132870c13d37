// The text of one playbook match, in a packet or a lookup.
import { paint } from "../../../core/terminal/colour.ts";
import { labelledQuotation, lines, quotation, wrap } from "../../../core/terminal/layout.ts";
import { listed } from "../../../core/text/text.ts";
import { renderWarning } from "../../../fixes/render/fixes.ts";
import { APPROXIMATE } from "../../../fixes/render/phrases.ts";
import type { ShadowHint } from "../matching/find.ts";
import type { PlaybookMatch, ProbeView } from "../matching/match.ts";

export const labelledList = (label: string, texts: readonly string[]): string =>
  labelledQuotation(label, texts.join("\n"));

export function renderPlaybookMatch(match: PlaybookMatch): string {
  const { id, family, confidence, title, reason, source, fixes, components, runbook } = match;
  const heading = family ? `Card ${id}, of the family ${family} (${confidence})` : `Component ${id}`;
  return lines(
    match.match === "approximate" && paint("yellow", APPROXIMATE),
    wrap(heading),
    quotation(title),
    wrap(`${reason} It is from ${source}`),
    ...[...match.warnings, ...fixes.flatMap((fix) => fix.warnings)].map(renderWarning),
    labelledList("Check", match.checks),
    labelledList("Probes", match.probes.map(describeProbe)),
    labelledList(
      "Fix",
      fixes.map(({ text }) => text),
    ),
    labelledList("It is not this if", match.disconfirmations),
    components.length > 0 && wrap(`${family ? "Look at" : "It depends on"} ${listed(components)}.`),
    runbook && wrap(`Its steps: \`waysign playbook runbook ${runbook}\``),
  );
}

export function describeProbe({ id, check, supports_if: pro, refutes_if: contra }: ProbeView): string {
  return lines(`${id}: ${check}`, pro && `  For, if: ${pro}`, contra && `  Against, if: ${contra}`);
}

export function renderHint({ package: name, family, title }: ShadowHint): string {
  return lines(wrap(`A hint from the shadow package ${name}, of the family ${family}:`), quotation(title));
}
