// Adds waysign's item to a YAML settings file that consists of one list, and removes it.
import { type Document, isSeq, type ParsedNode, parseDocument, stringify, type YAMLSeq } from "yaml";
import { lineAt } from "../../../core/text/text.ts";
import { lineEndOf, type SettingsFormat, splice, UnreadableSettings } from "./format.ts";
import { covers, isOurItem } from "./own-entries.ts";

const EMPTY_LIST = "[]";
const NO_WRAPPING = { lineWidth: 0 };

interface ParsedList {
  document: Document.Parsed;
  list?: YAMLSeq.Parsed;
  ours?: ParsedNode;
}

export const yaml: SettingsFormat = {
  put(given, entry) {
    if (covers(read(given).ours?.toJSON(), entry.value)) return given;
    const text = yaml.remove(given, entry, () => false);
    const { document, list } = read(text);
    const end = lineEndOf(text);
    const indent = list && !list.flow ? text.slice(lineStart(text, list.range[0]), list.range[0]) : "";
    const item = stringify([entry.value], NO_WRAPPING).trimEnd().replace(/^/gm, indent).replaceAll("\n", end);
    if (list?.flow && list.items.length === 0) {
      const comment = /^[ \t]+#.*/.exec(text.slice(list.range[1]))?.[0] ?? "";
      return splice(
        text,
        list.range[0],
        list.range[1] + comment.length,
        comment ? comment.trim() + end + item : item,
      );
    }
    if (list?.flow) {
      document.add(entry.value);
      return document.toString(NO_WRAPPING);
    }
    const at = list ? lineEnd(text, list.items.at(-1)?.range[1] ?? 0) : text.length;
    return splice(text, at, at, /(^|\n)$/.test(text.slice(0, at)) ? item + end : end + item);
  },

  remove(text) {
    const { document, list, ours } = read(text);
    if (!list || !ours) return text;
    if (list.flow) {
      document.delete(list.items.indexOf(ours));
      return document.toString(NO_WRAPPING);
    }
    const start = lineStart(text, text.lastIndexOf("-", ours.range[0] - 1));
    const end = lineEnd(text, ours.range[1]);
    const lineBreak = /\r?\n$/.exec(text.slice(start, end))?.[0] ?? "";
    // The host refuses a file without a list, so removing the only item leaves `[]`.
    if (list.items.length === 1) return splice(text, start, end, EMPTY_LIST + lineBreak);
    return lineBreak ? splice(text, start, end) : text.slice(0, start).replace(/\r?\n$/, "");
  },

  emptyContainers: () => [],
  isBare: (text) => ["", EMPTY_LIST].includes(text.trim()),
};

function read(text: string): ParsedList {
  const document = parseDocument(text, { logLevel: "silent" });
  const { contents: list, errors } = document;
  if (errors[0]) throw new UnreadableSettings("is not valid YAML", lineAt(text, errors[0].pos[0]));
  if (!list || list.range[0] === list.range[1]) return { document };
  if (!isSeq(list)) throw new UnreadableSettings("must be a list", lineAt(text, list.range[0]));
  return { document, list, ours: list.items.find((item) => isOurItem(item.toJSON())) };
}

const lineStart = (text: string, offset: number): number => text.slice(0, offset).lastIndexOf("\n") + 1;
/** The offset just past the line on which a node ends. */
const lineEnd = (text: string, end: number): number => text.indexOf("\n", end - 1) + 1 || text.length;
