import { rewriteUntilStable } from "../../core/text/settle.ts";
import { screenText } from "../../core/text/terminal.ts";
import { indentOf } from "../../core/text/text.ts";
import { condense } from "../collection/collect.ts";
import { mendHostCuts, removeCiSections, removeInterleavedLog, splitJoinedLines } from "./interruptions.ts";
import { withLineFeeds } from "./line-ends.ts";
import { removeNotices } from "./notices.ts";
import { removePrefixes } from "./prefixes.ts";
import { withoutStrayBytes } from "./stray-bytes.ts";

/** Lines that a host adds to a tool result: `Exit code 1` before it, `Shell cwd was reset to …` after it. */
const HOST_LINES = /^(?:Error: )?Exit code:? \d+(?:\n|$)|\nShell cwd was reset to .*\s*$/g;

/**
 * `docker build` ends by repeating the failed step's last lines between two `------` rules, each line behind
 * its time in seconds.
 */
const BUILD_RECAP = /^------\n > \[.*:\n((?:\d+\.\d+\b.*\n){1,40})------$/m;
/** `#7 1.234 `, the prefix of a step's original output in `docker build`. */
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

/**
 * The first stage. Returns the text as the failing program wrote it: bounded in length, and without what
 * terminals, hosts, CI services and task runners added.
 */
export function clean(output: string): string {
  const shown = withoutStrayBytes(screenText(condense(withLineFeeds(output)))).normalize("NFC");
  // Runners nest, as pnpm does inside CI. Stripping one prefix can expose another, so this repeats.
  return rewriteUntilStable(mendHostCuts(shown), (text) => {
    const unwrapped = text.replace(HOST_LINES, "").replace(BUILD_RECAP, withoutRepeatedRecap);
    const lines = unwrapped.split("\n").map((line) => line.trimEnd());
    return LINE_STAGES.reduce((current, stage) => stage(current), lines).join("\n");
  });
}

/** Drops the recap of `docker build`, unless the step's original output is gone, as after `| tail`. */
function withoutRepeatedRecap(_recap: string, body: string, _offset: number, text: string): string {
  return BUILD_STEP_OUTPUT.test(text) ? "" : body.replace(SECONDS, "");
}

/** Removes the indentation that all lines share. */
function removeMargin(lines: string[]): string[] {
  const margin = lines.reduce(
    (least, line) => (line === "" ? least : Math.min(least, indentOf(line))),
    Infinity,
  );
  return margin > 0 ? lines.map((line) => line.slice(margin)) : lines;
}
