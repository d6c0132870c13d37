/** A shell that cannot start waysign writes its name in the same place, and that is a failure. */
const OPENING = /^waysign: (?!(?:command )?not found$|No such file|Permission denied)/;
const CONTINUATION =
  /^(?:\s|>(?: |$)|Fix F-|(?:recorded|observed) by |Did it help\? |Not shown: |Read it first: |The rest: |APPROXIMATE|\d+ more fix)/;

/** This notice goes on with a fault's message and its next step, which can start with any word. */
export const NOT_RECORDED = "waysign: this run was not recorded.";
const FAULT_LINES = 2;

export function hasNotice(output: string): boolean {
  return new RegExp(OPENING, "m").test(output);
}

/** Output that passed through waysign once is the same failure when it is seen again. */
export function removeNotices(lines: string[]): string[] {
  let inNotice = false;
  let faultLinesLeft = 0;
  return lines.filter((line) => {
    inNotice = faultLinesLeft > 0 || OPENING.test(line) || (inNotice && CONTINUATION.test(line));
    faultLinesLeft = line === NOT_RECORDED ? FAULT_LINES : faultLinesLeft - 1;
    return !inNotice;
  });
}
