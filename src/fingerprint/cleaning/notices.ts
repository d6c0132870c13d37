// Recognises waysign's own notices inside a command's output, as `waysign run` prints them.

/** A notice's first line. `waysign: command not found` is the shell's error, and is a real failure. */
const NOTICE_START = /^waysign: (?!(?:command )?not found$|No such file|Permission denied)/;
/** The ways in which a further line of a notice can start. */
const CONTINUATION =
  /^(?:\s|>(?: |$)|Fix F-|(?:recorded|observed) by |Did it help\? |Not shown: |Read it first: |The rest: |APPROXIMATE|\d+ more fix)/;

/**
 * This notice is followed by two lines, a fault's message and its next step, which can start with any word.
 */
export const NOT_RECORDED = "waysign: this run was not recorded.";
const FAULT_LINES = 2;

export function hasNotice(output: string): boolean {
  return new RegExp(NOTICE_START, "m").test(output);
}

/** Drops the notices, so that output has the same fingerprint after it has passed through waysign. */
export function removeNotices(lines: string[]): string[] {
  let inNotice = false;
  let faultLinesLeft = 0;
  return lines.filter((line) => {
    inNotice = faultLinesLeft > 0 || NOTICE_START.test(line) || (inNotice && CONTINUATION.test(line));
    faultLinesLeft = line === NOT_RECORDED ? FAULT_LINES : faultLinesLeft - 1;
    return !inNotice;
  });
}
