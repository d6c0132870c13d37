// Strips the timestamps and labels that logs and task runners put before each line of a program's output.

import { LABELLED_LINES_MIN, LABELLED_SHARE_MIN } from "../limits.ts";
import { groupBySource } from "./parallel-output.ts";

const CLOCK = String.raw`\d\d?:\d\d:\d\d(?:[.,]\d+)?(?: ?[AP]M|Z| ?[+-]\d\d:?\d\d| UTC)?`;
const TIME = String.raw`(?:\d{4}[-/]\d\d[-/]\d\d[T ]|[A-Z][a-z]{2} [ \d]\d )?${CLOCK}`;

/** `web-1  | `, as Compose and Foreman write it. */
const SERVICE_LABEL = String.raw`([A-Za-z][\w.-]*[-_.]\d+) +\|`;

/** Prefixes that are always stripped, because no error message starts like them. */
const LOG_PREFIX = new RegExp(
  `^(?:${[
    String.raw`[^\t]+\t[^\t]+\t${TIME}`, // job, step and time in a downloaded CI log
    String.raw`${TIME} [\w.-]+ [\w.-]+\[\d+\]:`, // syslog and the journal
    String.raw`\[${TIME}\]:?|${TIME}:?`,
    String.raw`\[ *\d+\.\d+s?\]`, // seconds since the start
    String.raw`#\d+ \d+\.\d+`, // a step of an image build
    String.raw`==\d+==`, // the process, as Valgrind writes it
    SERVICE_LABEL,
    "│", // the side of a box
    String.raw`\[pod/[\w./-]+\]`,
  ].join("|")})(?: |$)|^##\\[error\\]`,
);

/** Log levels. `[error] ` and `error: ` look like a runner's labels, but the program itself wrote them. */
const LEVEL = "error|warn(?:ing)?|info|debug|fatal|alert|notice|crit|emerg";

/**
 * One runner's style of label. A message could start the same way, so a label is stripped only if there is
 * evidence of the runner.
 */
interface LabelKind {
  /** Matches the label. Its group is the name of the package or service. */
  label: RegExp;
  /** Matches a message of the runner itself behind the label, such as turbo's `cache miss`. */
  evidence: RegExp;
  /** A label that starts most lines, and at least this many, needs no other evidence. */
  linesMin?: number;
  /** The runner labels unnamed programs `[0]` to `[9]`. Longer numbers are those of frames or lines. */
  numbers?: true;
}

const LABEL_KINDS: readonly LabelKind[] = [
  // turbo: `web:build: `
  {
    label: /^([@\w/.-]+:[a-z][\w:-]*):(?: |$)/,
    evidence: /^(?:cache (?:miss|hit|bypass)|> |\$ |ERROR: command)/,
  },
  // pnpm: `packages/web build: `
  { label: /^([@\w/.-]+ [a-z][\w:-]*)(?::(?: |$)|(?=\$ ))/, evidence: /^(?:\$ |Failed$|Done$)/ },
  // Compose with container names: `web  | `
  { label: /^([A-Za-z][\w.-]*) +\|(?: |$)/, evidence: /^> /, linesMin: 1 },
  // concurrently, npm-run-all and mise: `[web] `
  {
    label: new RegExp(String.raw`^\[(?!(?:${LEVEL})\])(?=[:@/.-]*\w)([\w:@/.-]+) *\](?: |$)`, "i"),
    evidence: /^[>$] | exited with code /,
    linesMin: 2,
    numbers: true,
  },
  // lerna and nx: `@shop/web: `
  {
    label: new RegExp(String.raw`^(?!(?:${LEVEL}):)([@\w/-]+):(?: |$)`, "i"),
    evidence: /^(?:> \S+@\S+ |\$ )/,
  },
];

/** Labels such as `@shop/web` and `web:build`, which no program writes itself and which need no evidence. */
const UNMISTAKABLE_LABEL =
  /^(?:@[\w.-]+\/|(?:packages|apps|services|libs)\/[\w/.-]+ )|:(?:build|test|lint|check|typecheck|dev|start)$/;

const ONE_DIGIT = /^\d$/;

export function removePrefixes(lines: string[]): string[] {
  return LABEL_KINDS.reduce(removeLabels, removeLogPrefixes(lines));
}

function removeLogPrefixes(lines: string[]): string[] {
  if (!lines.some((line) => LOG_PREFIX.test(line))) return lines;
  const stamped = lines.map((line) => {
    const stamp = LOG_PREFIX.exec(line);
    return { source: stamp?.[1], text: line.slice(stamp?.[0].length) };
  });
  return groupBySource(stamped);
}

function removeLabels(lines: string[], kind: LabelKind): string[] {
  if (!lines.some((line) => kind.label.test(line))) return lines;
  const labelled = lines.map((line) => {
    const match = kind.label.exec(line);
    return { line, source: match?.[1], text: line.slice(match?.[0].length) };
  });

  const labelledCount = labelled.filter(({ source }) => source !== undefined).length;
  const isEverywhere = labelledCount >= Math.max(LABELLED_LINES_MIN, LABELLED_SHARE_MIN * lines.length);
  const ownEvidenceMin = Math.max(
    kind.linesMin ?? Infinity,
    LABELLED_SHARE_MIN * lines.filter(Boolean).length,
  );

  const provenLabels = new Set<string | undefined>();
  const counts = new Map<string, number>();
  for (const { source, text } of labelled) {
    if (source === undefined) continue;
    const count = (counts.get(source) ?? 0) + 1;
    counts.set(source, count);
    if (count >= ownEvidenceMin) provenLabels.add(source);
    // Only a runner puts a label before empty and indented lines.
    const labelsLayout = isEverywhere && (text === "" || text.startsWith("  "));
    const isUnmistakable = UNMISTAKABLE_LABEL.test(source) || (kind.numbers && ONE_DIGIT.test(source));
    if (labelsLayout || isUnmistakable || kind.evidence.test(text)) provenLabels.add(source);
  }
  return groupBySource(labelled.map((each) => (provenLabels.has(each.source) ? each : { text: each.line })));
}
