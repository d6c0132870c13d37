// JSON, with comments and trailing commas.
import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import type { SharedEntry } from "../../../hooks/setup.ts";
import { objectOf } from "../../../hooks/shared/payload.ts";
import { covers, type Format, isOurItem, lineAt, lineEndOf, type Path, Unreadable } from "./format.ts";
import { appendMember, removeMember, replaceValue } from "./json-text.ts";

export const json: Format = {
  put(given, entry) {
    const { kind, path, value } = entry;
    const text = rootOf(given) ? given : withSkeleton(given, entry);
    const nodes = nodesOnWay(text, entry);
    const depth = nodes.length - 1;
    const deepest = nodes[depth] as Node;
    if (depth < path.length) {
      const leaf: unknown = kind === "item" ? [value] : value;
      const nested = path.slice(depth + 1).reduceRight((inner, key) => ({ [key]: inner }), leaf);
      return appendMember(text, deepest, nested, path[depth]);
    }
    const ours = ourNode(nodes, entry);
    if (!ours) return appendMember(text, deepest, value);
    const found = objectOf(getNodeValue(ours));
    return covers(found, value) ? text : replaceValue(text, ours, { ...found, ...value });
  },

  take(text, entry, keeps) {
    const nodes = nodesOnWay(text, entry);
    const ours = ourNode(nodes, entry);
    if (!ours) return text;
    // The outermost container that holds nothing else goes with it.
    const way = entry.kind === "item" ? [...nodes, ours] : nodes;
    const keeper = way
      .slice(0, -1)
      .findLastIndex(
        (node, depth) => depth === 0 || keeps(entry.path.slice(0, depth)) || holdsMore(text, node),
      );
    const [container, doomed] = way.slice(keeper) as [Node, Node];
    const member = doomed.parent?.type === "property" ? doomed.parent : doomed;
    return json.take(removeMember(text, container, member), entry, keeps);
  },

  emptyOnWay: (text, entry) =>
    nodesOnWay(text, entry).flatMap(({ children }, depth) =>
      children?.length ? [] : [entry.path.slice(0, depth)],
    ),

  isBare: (text, { skeleton = {} }) => ["", JSON.stringify(skeleton)].includes(text.replace(/\s/g, "")),
};

/** Undefined for a file that is empty, or has only comments. */
function rootOf(text: string): Node | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return root;
  const cause = printParseErrorCode(first.error)
    .replace(/\B[A-Z]/g, " $&")
    .toLowerCase();
  throw new Unreadable(`is not valid JSON (${cause})`, lineAt(text, first.offset));
}

function withSkeleton(text: string, { skeleton = {} }: SharedEntry): string {
  const start = `${JSON.stringify(skeleton, null, 2)}\n`.replaceAll("\n", lineEndOf(text));
  return /(^|\n)$/.test(text) ? text + start : text + lineEndOf(text) + start;
}

/** The root, and the value at each step of the entry's path as far as that exists. */
function nodesOnWay(text: string, { kind, path }: SharedEntry): Node[] {
  const nodes: Node[] = [];
  for (let node = rootOf(text); node; node = valueAt(node, path[nodes.length - 1])) {
    const isList = kind === "item" && nodes.length === path.length;
    if (node.type !== (isList ? "array" : "object"))
      throw wrongType(text, node, path.slice(0, nodes.length), isList);
    nodes.push(node);
  }
  return nodes;
}

/** Of a key that is written twice, hosts read the last. */
function valueAt({ type, children }: Node, key: string | undefined): Node | undefined {
  if (type !== "object") return undefined;
  return children?.findLast((property) => property.children?.[0]?.value === key)?.children?.[1];
}

function ourNode(nodes: readonly Node[], { kind, path }: SharedEntry): Node | undefined {
  const end = nodes[path.length];
  return kind === "key" ? end : end?.children?.find((item) => isOurItem(getNodeValue(item)));
}

/** Another member, or a comment. */
function holdsMore(text: string, { offset, length, children = [] }: Node): boolean {
  const [first] = children;
  if (!first || children.length > 1) return true;
  return (
    text.slice(offset, first.offset) + text.slice(first.offset + first.length, offset + length)
  ).includes("/");
}

function wrongType(text: string, { offset }: Node, path: Path, isList: boolean): Unreadable {
  const place = path.length > 0 ? `at \`${path.join(".")}\`` : "at its top";
  return new Unreadable(`must have ${isList ? "a list" : "an object"} ${place}`, lineAt(text, offset));
}
