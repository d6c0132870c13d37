import { settle } from "../../core/text/settle.ts";
import { screenText } from "../../core/text/terminal.ts";
import { condense } from "../collection/collect.ts";
import { indentOf } from "../lines/output-lines.ts";
import { mendHostCuts, removeCiSections, removeInterleavedLog, splitJoinedLines } from "./interruptions.ts";
import { withLineFeeds } from "./line-ends.ts";
import { removeNotices } from "./notices.ts";
import { removePrefixes } from "./prefixes.ts";
import { withoutStrayBytes } from "./stray-bytes.ts";

/** The lines that a host puts before the output of a failed command, and after one that left the project. */
const HOST_LINES = /^(?:Error: )?Exit code:? \d+(?:\n|$)|\nShell cwd was reset to .*\s*$/g;

/** An image build closes by repeating the last lines of the step that failed, each behind its time. */
const BUILD_RECAP = /^------\n > \[.*:\n((?:\d+\.\d+\b.*\n){1,40})------$/m;
const BUILD_STEP_OUTPUT = /^#\d+ \d+\.\d+ /m;
const SECONDS = /^\d+\.\d+ ?/gm;

const LINE_STAGES = [
  removeNotices,
  removePrefixes,
  splitJoinedLines,
  removeCiSections,
  removeMargin,
  removeInterleavedLog,
];

/** The text as the failing program wrote it: bounded, and without what terminals and runners added. */
export function clean(output: string): string {
  const shown = withoutStrayBytes(screenText(condense(withLineFeeds(output)))).normalize("NFC");
  // Runners nest, so taking off one layer can bring another to light.
  return settle(mendHostCuts(shown), (text) => {
    const unwrapped = text.replace(HOST_LINES, "").replace(BUILD_RECAP, withoutRepeat);
    const lines = unwrapped.split("\n").map((line) => line.trimEnd());
    return LINE_STAGES.reduce((current, stage) => stage(current), lines).join("\n");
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
