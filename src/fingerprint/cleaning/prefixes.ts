import { LABELLED_LINES_MIN, LABELLED_SHARE_MIN } from "../limits.ts";
import { bySpeaker } from "./parallel-output.ts";

const CLOCK = String.raw`\d\d?:\d\d:\d\d(?:[.,]\d+)?(?: ?[AP]M|Z| ?[+-]\d\d:?\d\d| UTC)?`;
const TIME = String.raw`(?:\d{4}[-/]\d\d[-/]\d\d[T ]|[A-Z][a-z]{2} [ \d]\d )?${CLOCK}`;

/** `web-1  | `, as Compose and Foreman write it. */
const SERVICE_LABEL = String.raw`([A-Za-z][\w.-]*[-_.]\d+) +\|`;

/** What a log adds to any line, whoever wrote it. */
const STAMP = new RegExp(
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

/** A level of severity is the program's own label. */
const LEVEL = "error|warn(?:ing)?|info|debug|fatal|alert|notice|crit|emerg";

/** A label that could also be the start of a message, so it counts only with evidence of its runner. */
interface LabelKind {
  label: RegExp;
  /** What the runner itself says behind the label. */
  evidence: RegExp;
  /** Before most of the output, and at least this many lines, the label is its own evidence. */
  linesMin?: number;
  /** The runner numbers the programs that have no name. Elsewhere a number is that of a frame or a line. */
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

/** Labels that no program would write itself, and that need no evidence. */
const PLAIN_LABEL =
  /^(?:@[\w.-]+\/|(?:packages|apps|services|libs)\/[\w/.-]+ )|:(?:build|test|lint|check|typecheck|dev|start)$/;

const ONE_DIGIT = /^\d$/;

/** Takes off the times and names that logs and runners put before each line. */
export function removePrefixes(lines: string[]): string[] {
  return LABEL_KINDS.reduce(removeLabels, removeStamps(lines));
}

function removeStamps(lines: string[]): string[] {
  if (!lines.some((line) => STAMP.test(line))) return lines;
  const stamped = lines.map((line) => {
    const stamp = STAMP.exec(line);
    return { speaker: stamp?.[1], text: line.slice(stamp?.[0].length) };
  });
  return bySpeaker(stamped);
}

function removeLabels(lines: string[], kind: LabelKind): string[] {
  if (!lines.some((line) => kind.label.test(line))) return lines;
  const labelled = lines.map((line) => {
    const match = kind.label.exec(line);
    return { line, speaker: match?.[1], text: line.slice(match?.[0].length) };
  });

  const labelledCount = labelled.filter(({ speaker }) => speaker !== undefined).length;
  const isEverywhere = labelledCount >= Math.max(LABELLED_LINES_MIN, LABELLED_SHARE_MIN * lines.length);
  const ownEvidenceMin = Math.max(
    kind.linesMin ?? Infinity,
    LABELLED_SHARE_MIN * lines.filter(Boolean).length,
  );

  const runners = new Set<string | undefined>();
  const counts = new Map<string, number>();
  for (const { speaker, text } of labelled) {
    if (speaker === undefined) continue;
    const count = (counts.get(speaker) ?? 0) + 1;
    counts.set(speaker, count);
    if (count >= ownEvidenceMin) runners.add(speaker);
    // Only a runner labels empty and indented lines.
    const labelsLayout = isEverywhere && (text === "" || text.startsWith("  "));
    const isPlain = PLAIN_LABEL.test(speaker) || (kind.numbers && ONE_DIGIT.test(speaker));
    if (labelsLayout || isPlain || kind.evidence.test(text)) runners.add(speaker);
  }
  return bySpeaker(labelled.map((each) => (runners.has(each.speaker) ? each : { text: each.line })));
}
