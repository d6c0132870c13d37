// Changes one setting in the text of a settings file, and keeps its comments, its order and its layout.
import {
  type Document,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  type Node,
  type Pair,
  parseDocument,
  Scalar,
  type ToStringOptions,
  YAMLMap,
  YAMLSeq,
} from "yaml";
import { lineEndOf } from "../text/markdown.ts";
import { SETTINGS_FORMAT, type SettingKey } from "./settings.ts";

export type SettingEdit =
  | { kind: "set" | "add"; text: string }
  | { kind: "map"; name: string; text: string }
  /** Removes one item of a list or map, or without an index the whole setting. */
  | { kind: "remove"; index?: number };

interface KeyLocation {
  map: YAMLMap;
  name: string;
}

const USUAL_INDENT = 2;
/** Without quotes, each of these is read as no value. */
const NO_VALUE = /^(|~|null|Null|NULL)$/;

export function editSettings(source: string, key: SettingKey, edit: SettingEdit): string {
  // Every value is read as text, so that `007` is written back with its zeros.
  const document: Document = parseDocument(source, { schema: "failsafe" });
  const root = rootOf(document);
  if (edit.kind === "remove") remove(document, locationOf(root, key), edit.index);
  else write(locationToWrite(root, key), edit);
  return document.toString(layoutOf(source)).replace(/\r?\n/g, lineEndOf(source));
}

/**
 * The file's own style of indentation and brackets, so that untouched lines are written back as they were.
 */
function layoutOf(source: string): ToStringOptions {
  const hasDashUnderKey = /^( *)[\w.]+:.*\r?\n\1- /m.test(source);
  return {
    lineWidth: 0,
    indent: /^( +)\w/m.exec(source)?.[1]?.length ?? USUAL_INDENT,
    indentSeq: !hasDashUnderKey,
    flowCollectionPadding: /[[{] /.test(source),
  };
}

function rootOf(document: Document): YAMLMap {
  if (isMap(document.contents)) return document.contents;
  const root = withCommentsOf(document.contents, new YAMLMap());
  root.add(document.createPair("version", String(SETTINGS_FORMAT)));
  document.contents = root;
  return root;
}

/** Where a key is in the document. A file may have `a.b` on one line, or `b` indented under `a`. */
function locationOf(root: YAMLMap, key: SettingKey): KeyLocation {
  const [section = "", name] = key.split(".");
  const map = root.get(section, true);
  return name && isMap(map) && !root.has(key) ? { map, name } : { map: root, name: key };
}

function locationToWrite(root: YAMLMap, key: SettingKey): KeyLocation {
  const [section = "", name] = key.split(".");
  if (name && !root.has(key)) collectionAt({ map: root, name: section }, YAMLMap);
  return locationOf(root, key);
}

function write(location: KeyLocation, edit: Exclude<SettingEdit, { kind: "remove" }>): void {
  if (edit.kind === "set") replace(location, scalarOf(edit.text));
  else if (edit.kind === "map")
    replace({ map: collectionAt(location, YAMLMap), name: edit.name }, scalarOf(edit.text));
  else collectionAt(location, YAMLSeq).add(scalarOf(edit.text));
}

/**
 * The list or map at a key, which is created if it is missing or blank. A single value becomes the new list's
 * first item.
 */
function collectionAt<Kind extends YAMLMap | YAMLSeq>(
  location: KeyLocation,
  Collection: new () => Kind,
): Kind {
  const present: unknown = location.map.get(location.name, true);
  if (present instanceof Collection) {
    present.flow &&= present.items.length > 0;
    return present;
  }
  const made = new Collection();
  if (isSeq(made) && isScalar(present) && !isBlank(present)) made.add(scalarOf(String(present.value)));
  replace(location, made);
  return made;
}

function replace({ map, name }: KeyLocation, node: Node): void {
  const pair = pairAt({ map, name });
  if (pair) pair.value = withCommentsOf(pair.value, node);
  else map.set(new Scalar(name), node);
}

function remove(document: Document, location: KeyLocation, index: number | undefined): void {
  const pair = pairAt(location);
  if (!pair) return;
  const { value } = pair;
  const isPartial = index !== undefined && (isSeq(value) || isMap(value)) && value.items.length > 1;
  if (isPartial) takeOut(value, index);
  else takeOut(location.map, location.map.items.indexOf(pair));

  const root = rootOf(document);
  const section = root.items.findIndex((one) => one.value === location.map);
  if (location.map.items.length === 0 && section >= 0) takeOut(root, section);
  if (root.items.length === 0) root.add(document.createPair("version", String(SETTINGS_FORMAT)));
}

/** Removes an item, and moves its comments to the next one. */
function takeOut(collection: YAMLMap | YAMLSeq, index: number): void {
  const [taken] = collection.items.splice(index, 1);
  const [successor] = partsOf(collection.items[index]);
  if (successor) successor.commentBefore = joined([...commentsIn(taken), successor.commentBefore]);
  else collection.comment = joined([...commentsIn(taken), collection.comment]);
}

function commentsIn(item: unknown): (string | null | undefined)[] {
  return partsOf(item).flatMap((node) => {
    const inner = isSeq(node) || isMap(node) ? node.items.flatMap(commentsIn) : [];
    return [node.commentBefore, ...inner, node.comment];
  });
}

const partsOf = (item: unknown): Node[] => (isPair(item) ? [item.key, item.value] : [item]).filter(isNode);

const joined = (comments: (string | null | undefined)[]): string | undefined =>
  comments.filter(Boolean).join("\n") || undefined;

const pairAt = ({ map, name }: KeyLocation): Pair | undefined =>
  map.items.find(({ key }) => isScalar(key) && key.value === name);

function withCommentsOf<Successor extends Node>(old: unknown, successor: Successor): Successor {
  if (!isNode(old)) return successor;
  // A comment at the end of a list or map would be written below its last line, so it goes before it.
  if (isScalar(successor))
    return Object.assign(successor, { commentBefore: old.commentBefore, comment: old.comment });
  return Object.assign(successor, { commentBefore: joined([old.commentBefore, old.comment]) });
}

const isBlank = ({ type, value }: Scalar): boolean => type === Scalar.PLAIN && NO_VALUE.test(String(value));

function scalarOf(text: string): Scalar {
  const scalar = new Scalar(text);
  if (NO_VALUE.test(text)) scalar.type = Scalar.QUOTE_DOUBLE;
  return scalar;
}
