// The ids of a table's rows, and the cells that list them. They may have any form, such as "P3" or "UI-12".
import { prerequisiteCounter } from "../../plan.ts";
import { numberOf } from "./ids.ts";

const LIST_SEPARATOR = /[,;&+]| and /;
const RANGE = / ?(?:–|\.\.) ?| to /;
/** A hyphen makes a range only if no other mark does, since an id may have one itself. */
const HYPHEN_RANGE = /(?<=\d) ?- ?/;

export interface RowId {
  id: string | undefined;
  /** The heading above its table. */
  heading: string;
}

/** Where each table counts its rows from 1, an id that comes again gets its heading, as in "1 (Billing)". */
export function distinctIds(rows: readonly RowId[]): (string | undefined)[] {
  const seen = new Set<string>();
  return rows.map(({ id, heading }) => {
    if (!id) return undefined;
    const isRepeated = seen.has(id);
    seen.add(id);
    return isRepeated ? qualified(id, heading) : id;
  });
}

const qualified = (id: string, heading: string): string => `${id} (${heading})`;

/** Returns a function that reads a cell such as "P1, P3–P5". An id that the plan lacks stays as written. */
export function idCellReader(ids: readonly string[]): (cell: string, heading: string) => string[] {
  const count = prerequisiteCounter();
  const exact = new Map(ids.map((id, index) => [id, index]));
  const byNumber = new Map(ids.map((id, index) => [numberOf(id), index]));

  function positionOf(written: string, heading: string): number | undefined {
    // "Task 3" and "#3" name the row "3" or "T03", but "API-3" does not name the row "UI-3".
    const isNumber = /^(?:Tasks? |#)?\d/i.test(written);
    const positions = [qualified(written, heading), written].map(
      (id) => exact.get(id) ?? (isNumber ? byNumber.get(numberOf(id)) : undefined),
    );
    return positions.find((position) => position !== undefined);
  }

  function knownIds(idOrRange: string, heading: string): string[] {
    const isOne = positionOf(idOrRange, heading) !== undefined;
    const ends = isOne ? [idOrRange] : idOrRange.split(RANGE.test(idOrRange) ? RANGE : HYPHEN_RANGE);
    const [first, last] = [ends[0], ends.at(-1)].map((end) => positionOf(end ?? "", heading));
    const found = first === undefined || last === undefined ? [] : ids.slice(first, last + 1);
    count(found.length);
    return found;
  }

  function idsIn(part: string, heading: string): string[] {
    const whole = knownIds(part, heading);
    if (whole.length > 0) return whole;
    // Among other words, as in "P2 with 3 approvals", a bare number is no id.
    const named = part.split(" ").flatMap((word) => (/^\D/.test(word) ? knownIds(word, heading) : []));
    // Words without any number, such as "none", name nothing.
    return named.length > 0 || !/\d/.test(part) ? named : [part];
  }

  return (cell, heading) => cell.split(LIST_SEPARATOR).flatMap((part) => idsIn(part.trim(), heading));
}
