// Adds or removes one member of a JSON array or object, and leaves every other character in place.
// jsonc-parser's own edit functions would reformat the neighbouring members and drop their comments.
import { createScanner, type Node } from "jsonc-parser";
import { lineEndOf, splice } from "./format.ts";

const INDENT_DEFAULT = "  ";

const insert = (text: string, at: number, added: string): string => splice(text, at, at, added);
const endOf = ({ offset, length }: Node): number => offset + length;
const contentEndBefore = (text: string, offset: number): number => text.slice(0, offset).trimEnd().length;

/** Appends a value to an array, or with `key` a property to an object, in the style of the last member. */
export function appendMember(text: string, container: Node, value: unknown, key?: string): string {
  const closer = endOf(container) - 1;
  const last = container.children?.at(-1);
  const label = key === undefined ? "" : `${JSON.stringify(key)}: `;
  const trailingComma = last && commaAfter(text, last);
  if (last && !startsLine(text, last)) {
    const inline = ` ${label}${JSON.stringify(value)}`;
    return trailingComma
      ? insert(text, trailingComma + 1, `${inline},`)
      : insert(text, endOf(last), `,${inline}`);
  }

  const outer = indentAt(text, container.offset);
  const indent = last ? indentAt(text, last.offset) : outer + indentStep(text);
  const member = lineEndOf(text) + indent + label + serialise(text, value, indent);
  // Insert after any comment that follows the last member.
  const at = contentEndBefore(text, closer);
  if (!last)
    return insert(
      text,
      at,
      text.slice(at, closer).includes("\n") ? member : member + lineEndOf(text) + outer,
    );
  return trailingComma ? insert(text, at, `${member},`) : insert(insert(text, at, member), endOf(last), ",");
}

export function replaceValue(text: string, node: Node, value: unknown): string {
  return splice(text, node.offset, endOf(node), serialise(text, value, indentAt(text, node.offset)));
}

export function removeMember(text: string, container: Node, member: Node): string {
  const siblings = container.children ?? [];
  const previous = siblings[siblings.indexOf(member) - 1];
  const ownComma = commaAfter(text, member);
  const rest = ownComma === undefined ? text : splice(text, ownComma, ownComma + 1);
  const start = contentEndBefore(text, member.offset);
  // If a `//` comment precedes the member, keep the line break, or the comment would swallow what follows.
  const endsComment = /\/\/.*$/.test(text.slice(endOf(previous ?? { ...container, length: 1 }), start));
  const keepsBreak = endsComment && !/^[ \t]*\r?\n/.test(rest.slice(endOf(member)));
  const cut = splice(rest, keepsBreak ? member.offset : start, endOf(member));

  const earlierComma = ownComma === undefined && previous ? commaAfter(text, previous) : undefined;
  if (earlierComma !== undefined) return splice(cut, earlierComma, earlierComma + 1);
  const inside = container.offset + 1;
  return cut.slice(0, inside) + cut.slice(inside).replace(/^\s+(?=[\]}])/, "");
}

function commaAfter(text: string, member: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(member));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

function serialise(text: string, value: unknown, indent: string): string {
  return JSON.stringify(value, null, indentStep(text)).replaceAll("\n", lineEndOf(text) + indent);
}

function indentStep(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? INDENT_DEFAULT;
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1, offset))?.[0] ?? "";
}

function startsLine(text: string, { offset }: Node): boolean {
  return text.slice(contentEndBefore(text, offset), offset).includes("\n");
}
