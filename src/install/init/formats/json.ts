// Adds waysign's entries to a JSON settings file, and removes them. Comments and trailing commas are allowed.

import {
  getNodePath,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import type { SharedEntry } from "../../../../hooks/setup.ts";
import { objectOf } from "../../../../hooks/shared/payload.ts";
import { lineAt } from "../../../core/text/text.ts";
import { lineEndOf, type SettingsFormat, type SettingsPath, UnreadableSettings } from "./format.ts";
import { appendMember, removeMember, replaceValue } from "./json-text.ts";
import { covers, isOurItem, isOurServer, isWaiterItem, mergeEntry } from "./own-entries.ts";

export const json: SettingsFormat = {
  put(given, entry) {
    const { kind, path, value } = entry;
    const text = rootOf(given) ? given : withSkeleton(given, entry);
    const nodes = nodesAlongPath(text, entry);
    const depth = nodes.length - 1;
    const deepest = nodes[depth] as Node;
    if (depth < path.length) {
      const leaf: unknown = kind === "item" ? [value] : value;
      const nested = path.slice(depth + 1).reduceRight((inner, key) => ({ [key]: inner }), leaf);
      return appendMember(text, deepest, nested, path[depth]);
    }
    const ours = ourNode(nodes, entry);
    if (!ours) return kind === "item" ? appendMember(text, deepest, value) : text;
    const found: unknown = getNodeValue(ours);
    const wanted = ours.parent === deepest || kind === "key" ? value : objectOf(value.hooks)[0];
    return covers(found, wanted) ? text : replaceValue(text, ours, mergeEntry(found, wanted));
  },

  remove(text, entry, keeps) {
    const ours = ourNode(nodesAlongPath(text, entry), entry);
    if (!ours) return text;
    const stays = (node: Node): boolean =>
      !node.parent || keeps(getNodePath(node).map(String)) || holdsMore(text, node);
    // Also remove the enclosing containers that hold nothing but this entry.
    let member = memberOf(ours);
    while (!stays(member.parent as Node)) member = memberOf(member.parent as Node);
    return json.remove(removeMember(text, member.parent as Node, member), entry, keeps);
  },

  emptyContainers: (text, entry) =>
    nodesAlongPath(text, entry).flatMap(({ children }, depth) =>
      children?.length ? [] : [entry.path.slice(0, depth)],
    ),

  isBare: (text, { skeleton = {} }) => ["", JSON.stringify(skeleton)].includes(text.replace(/\s/g, "")),
};

/** Parses the text. Returns undefined if it is empty or has only comments, and throws if it is invalid. */
function rootOf(text: string): Node | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return root;
  const cause = printParseErrorCode(first.error)
    .replace(/\B[A-Z]/g, " $&")
    .toLowerCase();
  throw new UnreadableSettings(`is not valid JSON (${cause})`, lineAt(text, first.offset));
}

function withSkeleton(text: string, { skeleton = {} }: SharedEntry): string {
  const start = `${JSON.stringify(skeleton, null, 2)}\n`.replaceAll("\n", lineEndOf(text));
  return /(^|\n)$/.test(text) ? text + start : text + lineEndOf(text) + start;
}

/** The root node, followed by the node at each step of the entry's path, as far as the path exists. */
function nodesAlongPath(text: string, { kind, path }: SharedEntry): Node[] {
  const nodes: Node[] = [];
  for (let node = rootOf(text); node; node = valueAt(node, path[nodes.length - 1])) {
    const isList = kind === "item" && nodes.length === path.length;
    if (node.type !== (isList ? "array" : "object"))
      throw wrongType(text, node, path.slice(0, nodes.length), isList);
    nodes.push(node);
  }
  return nodes;
}

/** If a key is written twice, this takes the last, as hosts do. */
function valueAt({ type, children }: Node, key: string | undefined): Node | undefined {
  if (type !== "object") return undefined;
  return children?.findLast((property) => property.children?.[0]?.value === key)?.children?.[1];
}

/**
 * Finds waysign's entry. If the user has added a hook to waysign's group of hooks, it finds only waysign's
 * hook, not the group.
 */
function ourNode(nodes: readonly Node[], { kind, path, value }: SharedEntry): Node | undefined {
  const end = nodes[path.length];
  if (kind === "key") return end && isOurServer(getNodeValue(end), value) ? end : undefined;
  const items = end?.children ?? [];
  const grouped = items.flatMap((item) => valueAt(item, "hooks")?.children ?? []);
  const isIt = (found: unknown): boolean => isOurItem(found) && isWaiterItem(found) === isWaiterItem(value);
  return [...items, ...grouped].find((node) => isIt(getNodeValue(node)));
}

/** The node to remove for a value: the whole property if it is in an object, otherwise the value itself. */
function memberOf(node: Node): Node {
  return node.parent?.type === "property" ? node.parent : node;
}

/** Whether a container has anything besides a single member: another member, or a comment. */
function holdsMore(text: string, { offset, length, children = [] }: Node): boolean {
  const [first] = children;
  if (!first || children.length > 1) return true;
  return (
    text.slice(offset, first.offset) + text.slice(first.offset + first.length, offset + length)
  ).includes("/");
}

function wrongType(text: string, { offset }: Node, path: SettingsPath, isList: boolean): UnreadableSettings {
  const place = path.length > 0 ? `at \`${path.join(".")}\`` : "at its top";
  return new UnreadableSettings(
    `must have ${isList ? "a list" : "an object"} ${place}`,
    lineAt(text, offset),
  );
}
