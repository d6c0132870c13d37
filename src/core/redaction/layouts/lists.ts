// Finds secrets in commands that a program prints as a list of arguments, such as
// `['mysql', '-u', 'root', '-psecret']`, in any language's notation.

import { isSecretValue } from "../is-secret.ts";
import type { MaskSpan } from "../masks.ts";
import { CREDENTIAL_HEADER, isSwitch, isVariableName, secretKindOf } from "../names.ts";
import { spanOf, type TextValue, valueAt } from "../read-value.ts";

/** A quoted item, perhaps with escaped quotes or Python's `b` prefix. */
const QUOTED_ITEM =
  /(?<=^|[\s[({,])([bu]?(\\{0,3}["']))((?:(?!\2)(?:[^\n\\]|\\.)){0,2000})\2(?=[\s,\])}:]|$)/gm;
/** YAML's `- item`, with no key of its own. */
const DASHED_ITEM = /^([-+]?[ \t]{0,80}- )([^\s"'](?:(?!: | #)[^\n]){0,2000})(?<!:)(?= #|$)/gm;
/** Java's and YAML's `[a, b]`. */
const BARE_ITEM = /(?<=\[|, )()([^\s"',[\]]{1,400})(?=, |\])/g;
/**
 * What may separate two items of one list. It allows for `args: [`, because Node, Docker and Kubernetes print
 * the arguments as a list of their own after the program.
 */
const BETWEEN_ITEMS =
  /^\\{0,3}["']?\]?[\s,]*(?:(?:spawn)?[aA]rgs)?(?::(?=\s*[[-]))?\s*\[?(?:[\s+-]|\\n)*[bu]?\\{0,3}["']?$/;
const BETWEEN_ITEMS_CHARS_MAX = 200;
const FLAG = /^--?[A-Za-z][\w.-]*$/;
/** `NAME=`, `--name=` or `--env=NAME=`. Its group is the name. */
const SETTING = /^(?:--?[\w-]+=)?([\w.-]+)=(?=[^"'])/;
/** The `-c` of a shell. The next item is a whole script, in which a value ends at a space. */
const RUNS_SCRIPT = /^-[a-z]*c$/;

/**
 * `findInCommand` knows the flags that mean a password only to certain programs. It is given each list joined
 * into a command line.
 */
export function findListedSecrets(text: string, findInCommand: (line: string) => MaskSpan[]): MaskSpan[] {
  const lists = listsIn(text).filter((items) => items.length > 1);
  const named = lists.flatMap((items) =>
    items.flatMap((item, index) => secretIn(item, items[index - 1]) ?? []),
  );
  return [...named.map((value) => spanOf(text, value)), ...findInLines(lists, findInCommand)];
}

function listsIn(text: string): TextValue[][] {
  const unquoted = [DASHED_ITEM, BARE_ITEM].flatMap((pattern) =>
    Array.from(text.matchAll(pattern), ({ 1: lead = "", 2: item = "", index }) =>
      valueAt(index + lead.length, item, "quoted"),
    ),
  );
  const items = [...quotedItems(text, 0), ...unquoted].sort((a, b) => a.start - b.start);
  const lists: TextValue[][] = [];
  for (const item of items) {
    const list = lists.at(-1);
    const lastEnd = list?.at(-1)?.end ?? 0;
    const isNext = lastEnd < item.start && item.start - lastEnd <= BETWEEN_ITEMS_CHARS_MAX;
    if (list && isNext && BETWEEN_ITEMS.test(text.slice(lastEnd, item.start))) list.push(item);
    else lists.push([item]);
  }
  return lists;
}

/**
 * The quoted items of a text. If a string holds a whole list, as a JSON message may, its items are returned.
 */
function quotedItems(text: string, offset: number): TextValue[] {
  return [...text.matchAll(QUOTED_ITEM)].flatMap(({ 1: opening = "", 3: item = "", index }) => {
    const start = offset + index + opening.length;
    const inner = /\[\\{0,3}["']/.test(item) ? quotedItems(item, start) : [];
    return inner.length > 1 ? inner : valueAt(start, item, "quoted");
  });
}

/**
 * The secret in an item, judged by the item before it or by its own `NAME=`. An item is one argument, so the
 * value runs to its end, spaces included.
 */
function secretIn(item: TextValue, previous: TextValue | undefined): TextValue | undefined {
  const before = previous?.text ?? "";
  if (CREDENTIAL_HEADER.test(before) && /^(?:\w+ [^\s$<{]|[\w.-]+=)/.test(item.text)) return item;
  if (FLAG.test(before) && !isSwitch(before) && !FLAG.test(item.text) && isSecretUnder(before, item))
    return item;

  const [lead, name = ""] = SETTING.exec(item.text) ?? [];
  if (!lead || RUNS_SCRIPT.test(before) || !(isVariableName(name) || lead.startsWith("-"))) return undefined;
  const value = valueAt(item.start + lead.length, item.text.slice(lead.length), "quoted");
  return isSecretUnder(name, value) ? value : undefined;
}

function isSecretUnder(name: string, value: TextValue): boolean {
  const nameKind = secretKindOf(name);
  return nameKind !== undefined && isSecretValue(value, nameKind, name);
}

/** Joins each list into a command line, searches those, and maps the spans back to the original text. */
function findInLines(lists: TextValue[][], findInCommand: (line: string) => MaskSpan[]): MaskSpan[] {
  let lines = "";
  /** For each character of `lines`, its offset in the original text. */
  const offsets: number[] = [];
  for (const items of lists) {
    for (const [index, { start, text }] of items.entries()) {
      // Spaces and quotes become underscores, so that an item is one word of the same length.
      lines += text.replace(/[\s"']/g, "_") + (index === items.length - 1 ? "\n" : " ");
      for (let offset = 0; offset <= text.length; offset++) offsets.push(start + offset);
    }
  }
  return findInCommand(lines).map(({ start, end, mask }) => ({
    start: offsets[start] ?? 0,
    end: offsets[end] ?? 0,
    mask,
  }));
}
