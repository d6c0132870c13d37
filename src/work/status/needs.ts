// The section with which `status` opens: the agents that cannot go on without their person, and why.

import { paint } from "../../core/terminal/colour.ts";
import { lines, quotation, table } from "../../core/terminal/layout.ts";
import { screenColumns, truncate } from "../../core/terminal/width.ts";
import { formatAge } from "../../core/time/duration.ts";
import { NEED_LABELS } from "../needs/labels.ts";
import type { StatusAgent } from "./attention.ts";

export type NeedyAgent = Pick<StatusAgent, "name"> & { needs: NonNullable<StatusAgent["needs"]> };

/** An agent that reads the status must not take it that the others wait for it. */
const TITLES = { person: "NEEDS YOU", agent: "NEEDS A PERSON" };
export type StatusReader = keyof typeof TITLES;

const INDENT = "  ";
/** The lines of one need's text that the screen shows, when there is room for them. */
const TEXT_LINES_MAX = 3;
/** A person knows of their own interrupt, so it comes last. */
const URGENCY = ["permission", "question", "limit", "interrupted"];

/** The most urgent kind comes first, and within a kind whoever has waited longest. */
export function needyAgents(agents: readonly Pick<StatusAgent, "name" | "needs">[]): NeedyAgent[] {
  const rank = ({ needs }: NeedyAgent): number => URGENCY.indexOf(needs.kind);
  return agents
    .flatMap(({ name, needs }) => (needs ? [{ name, needs }] : []))
    .sort((a, b) => rank(a) - rank(b) || a.needs.since.localeCompare(b.needs.since));
}

/** Shows each need in full if all fit in `linesMax`, and otherwise one to a line. "" if there is none. */
export function renderNeeds(needy: readonly NeedyAgent[], linesMax: number, reader: StatusReader): string {
  if (needy.length === 0) return "";
  const textLines = Number.isFinite(linesMax) ? TEXT_LINES_MAX : Number.POSITIVE_INFINITY;
  const roomy = lines(paint("yellow", TITLES[reader]), ...needy.map((agent) => inFull(agent, textLines)));
  if (roomy.split("\n").length <= linesMax) return roomy;
  const shown = needy.slice(0, Math.max(1, linesMax - 1));
  const title = TITLES[reader] + (shown.length < needy.length ? ` ${shown.length}/${needy.length}` : "");
  return table(
    [{ title, shrinks: true, isName: true }, { title: "" }, { title: "", shrinks: true }],
    shown.map(({ name, needs }) => [name, { text: needs.kind, colour: "yellow" }, needs.text]),
  );
}

function inFull({ name, needs: { kind, text, since, in_host } }: NeedyAgent, textLines: number): string {
  const where = in_host && kind === "question" ? ", in its host's own prompt" : "";
  const all = quotation(text, INDENT).split("\n");
  const shown =
    all.length > textLines ? [...all.slice(0, textLines - 1), cutShort(all[textLines - 1] ?? "")] : all;
  return lines(
    truncate(`${name} ${NEED_LABELS[kind]}${where}, ${formatAge(since)}:`, screenColumns()),
    ...shown,
  );
}

const cutShort = (line: string): string => truncate(`${line} …`, screenColumns());
