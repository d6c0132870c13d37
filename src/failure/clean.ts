import { removeNotices } from "./cleaning/notices.ts";
import { condense } from "./collect.ts";
import { indentOf } from "./extraction/page.ts";
import { LABELLED_LINES_MIN, LABELLED_SHARE_MIN } from "./limits.ts";
import { settle } from "./settle.ts";
import { screenText } from "./terminal.ts";

const CLOCK = String.raw`\d\d?:\d\d:\d\d(?:[.,]\d+)?(?: ?[AP]M|Z| ?[+-]\d\d:?\d\d| UTC)?`;
const TIME = String.raw`(?:\d{4}[-/]\d\d[-/]\d\d[T ]|[A-Z][a-z]{2} [ \d]\d )?${CLOCK}`;

/** `web-1  | `, as Compose and Foreman write it. */
const SERVICE_LABEL = String.raw`([A-Za-z][\w.-]*[-_.]\d+) +\|`;

/** What a log adds to any line, whoever wrote it. */
const STAMP = new RegExp(
  `^(?:${[
    String.raw`[^\t]+\t[^\t]+\t${TIME}`, // job, step and time in a downloaded CI log
    String.raw`${TIME} \S+ [\w.-]+\[\d+\]:`, // syslog and the journal
    String.raw`\[${TIME}\]:?|${TIME}:?`,
    String.raw`\[ *\d+\.\d+s?\]`, // seconds since the start
    String.raw`#\d+ \d+\.\d+`, // a step of an image build
    SERVICE_LABEL,
    "│", // the side of a box
    String.raw`\[pod/[\w./-]+\]`,
  ].join("|")})(?: |$)|^##\\[error\\]`,
);

/** A label that could also be the start of a message, so it counts only with evidence of its runner. */
interface LabelKind {
  label: RegExp;
  /** What the runner itself says behind the label. */
  evidence: RegExp;
  /** Before most of the output, and at least this many lines, the label is its own evidence. */
  linesMin?: number;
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
  // concurrently and npm-run-all: `[web] `
  {
    label: /^\[(?!(?:error|warn(?:ing)?|info|debug|fatal)\])([\w:@/.-]+) *\](?: |$)/i,
    evidence: /^> | exited with code /,
    linesMin: 2,
  },
  // lerna and nx: `@shop/web: `
  { label: /^([@\w/-]+):(?: |$)/, evidence: /^(?:> \S+@\S+ |\$ )/ },
];

/** Labels that no program would write itself, and that need no evidence. */
const PLAIN_LABEL =
  /^(?:@[\w.-]+\/|(?:packages|apps|services|libs)\/[\w/.-]+ |\d$)|:(?:build|test|lint|check|typecheck|dev|start)$/;

/** The line that a host puts before the output of a failed command. */
const EXIT_REPORT = /^(?:Error: )?Exit code:? \d+(?:\n|$)/;

/** An image build closes by repeating the last lines of the step that failed, each behind its time. */
const BUILD_RECAP = /^------\n > \[.*:\n((?:\d+\.\d+\b.*\n){1,40})------$/m;
const BUILD_STEP_OUTPUT = /^#\d+ \d+\.\d+ /m;
const SECONDS = /^\d+\.\d+ ?/gm;

/** The text as the failing program wrote it: bounded, and without what terminals and runners added. */
export function clean(output: string): string {
  return settle(screenText(condense(output)).normalize("NFC"), (text) => {
    const lines = text
      .replace(EXIT_REPORT, "")
      .replace(BUILD_RECAP, withoutRepeat)
      .split("\n")
      .map((line) => line.trimEnd());
    return removeMargin(LABEL_KINDS.reduce(removeLabels, removeStamps(removeNotices(lines)))).join("\n");
  });
}

function withoutRepeat(_recap: string, body: string, _offset: number, text: string): string {
  return BUILD_STEP_OUTPUT.test(text) ? "" : body.replace(SECONDS, "");
}

function removeMargin(lines: string[]): string[] {
  const margin = lines.reduce(
    (least, line) => (line === "" ? least : Math.min(least, indentOf(line))),
    Infinity,
  );
  return margin > 0 ? lines.map((line) => line.slice(margin)) : lines;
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
    if (labelsLayout || PLAIN_LABEL.test(speaker) || kind.evidence.test(text)) runners.add(speaker);
  }
  return bySpeaker(labelled.map((each) => (runners.has(each.speaker) ? each : { text: each.line })));
}

/** Programs that ran side by side have their lines interleaved. Each one's are put together again. */
function bySpeaker(lines: { speaker?: string; text: string }[]): string[] {
  const paragraphs: string[][] = [];
  const ofSpeaker = new Map<string, string[]>();
  for (const { speaker, text } of lines) {
    const known = speaker === undefined ? undefined : ofSpeaker.get(speaker);
    if (known) {
      known.push(text);
      continue;
    }
    const paragraph = [text];
    paragraphs.push(paragraph);
    if (speaker !== undefined) ofSpeaker.set(speaker, paragraph);
  }
  return paragraphs.flat();
}
