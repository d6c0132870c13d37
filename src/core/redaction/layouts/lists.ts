// Commands as programs print them: a list of arguments, in any language's notation.

import { isSecretValue } from "../is-secret.ts";
import type { Span } from "../masks.ts";
import { CREDENTIAL_HEADER, isSwitch, isVariableName, secrecyOf } from "../names.ts";
import { spanOf, type Value, valueAt } from "../read-value.ts";

const QUOTED_ITEM =
  /(?<=^|[\s[({,])([bu]?(\\{0,3}["']))((?:(?!\2)(?:[^\n\\]|\\.)){0,2000})\2(?=[\s,\])}:]|$)/gm;
/** YAML's `- item`, with no key of its own. */
const DASHED_ITEM = /^([-+]?[ \t]{0,80}- )([^\s"'](?:(?!: | #)[^\n]){0,2000})(?<!:)(?= #|$)/gm;
/** Java's and YAML's `[a, b]`. */
const BARE_ITEM = /(?<=\[|, )()([^\s"',[\]]{1,400})(?=, |\])/g;
/** The arguments may be a list of their own beside the program, as in Node, Docker and Kubernetes. */
const BETWEEN_ITEMS =
  /^\\{0,3}["']?\]?[\s,]*(?:(?:spawn)?[aA]rgs)?(?::(?=\s*[[-]))?\s*\[?(?:[\s+-]|\\n)*[bu]?\\{0,3}["']?$/;
const BETWEEN_ITEMS_CHARS_MAX = 200;
const FLAG = /^--?[A-Za-z][\w.-]*$/;
const SETTING = /^(?:--?[\w-]+=)?([\w.-]+)=(?=[^"'])/;
const RUNS_SCRIPT = /^-[a-z]*c$/;

/**
 * `findInCommand` knows the flags that mean a password only to certain programs. It is given each list as the
 * line that a shell would have had.
 */
export function findListedSecrets(text: string, findInCommand: (line: string) => Span[]): Span[] {
  const lists = listsIn(text).filter((items) => items.length > 1);
  const named = lists.flatMap((items) =>
    items.flatMap((item, index) => secretIn(item, items[index - 1]) ?? []),
  );
  return [...named.map((value) => spanOf(text, value)), ...findInLines(lists, findInCommand)];
}

function listsIn(text: string): Value[][] {
  const unquoted = [DASHED_ITEM, BARE_ITEM].flatMap((pattern) =>
    Array.from(text.matchAll(pattern), ({ 1: lead = "", 2: item = "", index }) =>
      valueAt(index + lead.length, item, "quoted"),
    ),
  );
  const items = [...quotedItems(text, 0), ...unquoted].sort((a, b) => a.start - b.start);
  const lists: Value[][] = [];
  for (const item of items) {
    const list = lists.at(-1);
    const lastEnd = list?.at(-1)?.end ?? 0;
    const isNext = lastEnd < item.start && item.start - lastEnd <= BETWEEN_ITEMS_CHARS_MAX;
    if (list && isNext && BETWEEN_ITEMS.test(text.slice(lastEnd, item.start))) list.push(item);
    else lists.push([item]);
  }
  return lists;
}

/** A string that quotes a whole list, as a message in JSON does, gives the items of that list. */
function quotedItems(text: string, offset: number): Value[] {
  return [...text.matchAll(QUOTED_ITEM)].flatMap(({ 1: opening = "", 3: item = "", index }) => {
    const start = offset + index + opening.length;
    const inner = /\[\\{0,3}["']/.test(item) ? quotedItems(item, start) : [];
    return inner.length > 1 ? inner : valueAt(start, item, "quoted");
  });
}

/** An item is one argument, so its value runs to its end whatever it holds. */
function secretIn(item: Value, previous: Value | undefined): Value | undefined {
  const before = previous?.text ?? "";
  if (CREDENTIAL_HEADER.test(before) && /^(?:\w+ [^\s$<{]|[\w.-]+=)/.test(item.text)) return item;
  if (FLAG.test(before) && !isSwitch(before) && !FLAG.test(item.text) && isSecretUnder(before, item))
    return item;

  const [lead, name = ""] = SETTING.exec(item.text) ?? [];
  if (!lead || RUNS_SCRIPT.test(before) || !(isVariableName(name) || lead.startsWith("-"))) return undefined;
  const value = valueAt(item.start + lead.length, item.text.slice(lead.length), "quoted");
  return isSecretUnder(name, value) ? value : undefined;
}

function isSecretUnder(name: string, value: Value): boolean {
  const secrecy = secrecyOf(name);
  return secrecy !== undefined && isSecretValue(value, secrecy, name);
}

function findInLines(lists: Value[][], findInCommand: (line: string) => Span[]): Span[] {
  let lines = "";
  /** For each character of `lines`, its place in the text. */
  const places: number[] = [];
  for (const items of lists) {
    for (const [index, { start, text }] of items.entries()) {
      // With its spaces and quotes filled in, an item is one word.
      lines += text.replace(/[\s"']/g, "_") + (index === items.length - 1 ? "\n" : " ");
      for (let offset = 0; offset <= text.length; offset++) places.push(start + offset);
    }
  }
  return findInCommand(lines).map(({ start, end, mask }) => ({
    start: places[start] ?? 0,
    end: places[end] ?? 0,
    mask,
  }));
}
