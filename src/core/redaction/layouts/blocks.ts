// Values whose telling name is that of a block around them, or stands in another field of their record.

import { isReference } from "../code-references.ts";
import { isSecretValue } from "../is-secret.ts";
import type { Span } from "../masks.ts";
import { type Secrecy, secrecyOf, wordsOf } from "../names.ts";
import { matchAt, spanOf, type Value } from "../read-value.ts";
import { isSpelledName, isUnlikeAName, isWords, looksMachineMade } from "../value-forms.ts";
import { readLineValue } from "./line-values.ts";
import { type Block, outlineOf } from "./outline.ts";
import {
  holdsValue,
  LABELS,
  MARKS,
  SECURE_TYPE,
  type Suspect,
  secrecyToldBy,
  suspectsInRecords,
} from "./records.ts";

const TELLING_WORD = /pass|pwd|_pw|secret|token|key|cred|auth|jwt|salt|cookie|psk|webhook|_pat\b|_pin\b/gi;
const QUOTE = String.raw`\\{0,3}["']?`;
/** From the end of a telling word, if it is part of a block's name. */
const HEADS_BLOCK = new RegExp(
  String.raw`[\w.-]{0,40}${QUOTE}(?:\]{1,2}$|>\s{0,80}<| ?\{|[ \t]{0,40}(?:=>|[:=])[ \t]{0,40}(?:$|[\w.&]{0,60}[[{]|jsonencode))`,
  "my",
);
const LABELS_RECORD = new RegExp(
  String.raw`(?:${LABELS})${QUOTE}\]?[ \t]{0,40}(?:=>|[:=>])[ \t]{0,40}${QUOTE}[\w./: -]{0,120}?(?:${TELLING_WORD.source})`,
  "gi",
);
const MARKS_RECORD = new RegExp(
  String.raw`(?:${MARKS})${QUOTE}[ \t]{0,40}[:=] ?${QUOTE}true|${SECURE_TYPE}|stringData`,
  "gi",
);
const DATA = /[dD]ata\\{0,3}["']? {0,40}[:=]/g;
const SPEAKS_OF_A_SECRET =
  /kind\W{1,8}Secret\b|Secret \(v1\)|_secret(?:_v1)?" "|type\W{1,8}Opaque|\bv1\.Secret\b/;

/** A block of several secrets, each under a name of its own. */
const COLLECTION = /(?:^|_)(?:passwords|secrets|credentials?|creds|tokens|keys)$/;
const SECTION_OF_COLLECTION = /^(passwords|secrets|credentials)\./;
/** The fields of a collection that say whose a secret is, or where it is kept. */
const DESCRIBES =
  /(?:^|_)(?:names?|user(?:name)?|login|email|id|type|kind|description|file|path|dir|source|target|external|environment|driver|provider|engine|backend|store|helper|host(?:name)?|server|port|url|uri|endpoint|region|profile|database|namespace|version|mode|uid|gid|scopes?|from|ref|arn|required|enabled|create|ttl|timeout|length|expires?|expiry|expiration|at|in|status|message|error|reason|code|count|labels|annotations|metadata)$/;
const SMALL_NUMBER = /^\d{1,5}$/;

/** What the blocks around a field say of it. */
interface Enclosure {
  name: string;
  secrecy: Secrecy;
  /** Only the field that holds the value, all but those that describe a secret, or every one. */
  covers: "value" | "most" | "all";
}

/** What a block's own fields say of the blocks within it. */
interface About {
  kind?: string;
  label?: Enclosure;
}

export function findSecretsInBlocks(text: string): Span[] {
  const speaksOfASecret = SPEAKS_OF_A_SECRET.test(text);
  const places = tellingPlaces(text, speaksOfASecret);
  if (places.length === 0) return [];
  const blocks = outlineOf(text, places);
  const about = new Map<Block | undefined, About>(blocks.map((block) => [block, aboutOf(block)]));
  const enclosures = new Map<Block | undefined, Enclosure | undefined>();
  const suspects = blocks.flatMap((block) => {
    const { kind, label } = about.get(block.parent) ?? {};
    // A diff may show a Secret's data without its kind.
    const isOfSecret = kind === undefined ? speaksOfASecret : kind === "Secret";
    const outer = enclosures.get(block.parent) ?? (holdsValue(block.name) ? label : undefined);
    const enclosure = enclosureOf(block, outer, isOfSecret);
    enclosures.set(block, enclosure);
    return [...(enclosure ? suspectsUnder(enclosure, block) : []), ...suspectsInRecords(text, block.fields)];
  });
  return suspects.flatMap((suspect) => secretOf(text, suspect) ?? []).map((value) => spanOf(text, value));
}

/** Where such a block or record may be. Most text has none, and is spared the outline. */
function tellingPlaces(text: string, speaksOfASecret: boolean): number[] {
  const heads = [...text.matchAll(TELLING_WORD)].filter(({ 0: word, index }) =>
    matchAt(HEADS_BLOCK, text, index + word.length),
  );
  const others = [LABELS_RECORD, MARKS_RECORD, ...(speaksOfASecret ? [DATA] : [])].flatMap((pattern) => [
    ...text.matchAll(pattern),
  ]);
  return [...heads, ...others].map(({ index }) => index).sort((a, b) => a - b);
}

function aboutOf({ fields }: Block): About {
  const [label] = fields.flatMap(({ name, value }): Enclosure[] => {
    const secrecy = secrecyToldBy(name, value.text);
    return secrecy ? [{ name: value.text, secrecy, covers: "value" }] : [];
  });
  return { kind: fields.find(({ name }) => name === "kind")?.value.text, label };
}

function enclosureOf(
  { name }: Block,
  outer: Enclosure | undefined,
  isOfSecret: boolean,
): Enclosure | undefined {
  const words = wordsOf(SECTION_OF_COLLECTION.exec(name)?.[1] ?? name);
  if (words === "string_data" || (isOfSecret && /^(?:binary_)?data$/.test(words)))
    return { name, secrecy: "password", covers: "all" };
  const secrecy = secrecyOf(words);
  if (secrecy && secrecy !== "ambiguous" && COLLECTION.test(words)) return { name, secrecy, covers: "most" };
  if (outer && outer.covers !== "value" && !DESCRIBES.test(words)) return outer;
  if (secrecy) return { name, secrecy: secrecyOf(name) ?? secrecy, covers: "value" };
  return name === "" || holdsValue(name) ? outer : undefined;
}

function suspectsUnder({ name, secrecy, covers }: Enclosure, { fields, closer }: Block): Suspect[] {
  return fields.flatMap((field) => {
    const { text, setting } = field.value;
    if (covers === "all" || holdsValue(field.name)) return { field, name, secrecy };
    if (field.name === "") {
      // A list may as well hold the names of secrets, or the complaints about a password.
      const isName = secrecy !== "password" && (isWords(text) || isSpelledName(text));
      return isName || text.includes(" ") ? [] : { field, name, secrecy };
    }
    if (DESCRIBES.test(wordsOf(field.name)) || SMALL_NUMBER.test(text)) return [];
    // A `key` may be the secret, or say where in a store it is found.
    if (field.name === "key" && isSpelledName(text)) return [];
    // Between brackets a bare word is a variable or a type.
    if (/^[)}]/.test(closer) && setting !== "quoted" && isWords(text)) return [];
    if (covers === "value") {
      const isCode = looksMachineMade(text) || (isUnlikeAName(text) && !/[\s/:.]/.test(text));
      return isCode ? { field, name, secrecy } : [];
    }
    return { field, name: field.name, secrecy: secrecy === "credential" ? "password" : secrecy };
  });
}

function secretOf(text: string, { field, name, secrecy }: Suspect): Value | undefined {
  if (isReference(text, { ...field, name })) return undefined;
  const { value } = field;
  const whole = readLineValue(text, field, secrecy === "credential" ? "password" : secrecy) ?? value;
  // The name has left no doubt that this is a value, so a plain word begins no sentence here.
  return isSecretValue({ ...whole, setting: "quoted" }, secrecy, name) ? whole : undefined;
}
