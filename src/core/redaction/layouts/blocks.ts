// Finds secrets in structured text whose own key does not give them away: those inside a block such as
// `secrets:` or a Kubernetes Secret's `data:`, and those of records (see records.ts).

import { isCodeReference } from "../code-references.ts";
import { isSecretValue } from "../is-secret.ts";
import type { MaskSpan } from "../masks.ts";
import { type SecretNameKind, secretKindOf, toSnakeCase } from "../names.ts";
import { matchAt, spanOf, type TextValue } from "../read-value.ts";
import { isResourceName, isWords, looksGenerated, mixesLettersAndDigits } from "../value-forms.ts";
import { readLineValue } from "./line-values.ts";
import { type OutlineBlock, outlineOf } from "./outline.ts";
import {
  candidatesInRecords,
  isValueField,
  LABELS,
  SECRET_FLAGS,
  SECURE_TYPE,
  type SecretCandidate,
  secretKindOfField,
} from "./records.ts";

const SECRET_WORD = /pass|pwd|_pw|secret|token|key|cred|auth|jwt|salt|cookie|psk|webhook|_pat\b|_pin\b/gi;
const QUOTE = String.raw`\\{0,3}["']?`;
/** Matches from the end of a secret word if that word is in a block's name: `secrets:`, `credentials {`. */
const HEADS_BLOCK = new RegExp(
  String.raw`[\w.-]{0,40}${QUOTE}(?:\]{1,2}$|>\s{0,80}<| ?\{|[ \t]{0,40}(?:=>|[:=])[ \t]{0,40}(?:$|[\w.&]{0,60}[[{]|jsonencode))`,
  "my",
);
/** A label with a secret word in it: `name: DB_PASSWORD`. */
const LABELS_RECORD = new RegExp(
  String.raw`(?:${LABELS})${QUOTE}\]?[ \t]{0,40}(?:=>|[:=>])[ \t]{0,40}${QUOTE}[\w./: -]{0,120}?(?:${SECRET_WORD.source})`,
  "gi",
);
/** `sensitive: true`, `SecureString` or `stringData`. */
const FLAGS_RECORD = new RegExp(
  String.raw`(?:${SECRET_FLAGS})${QUOTE}[ \t]{0,40}[:=] ?${QUOTE}true|${SECURE_TYPE}|stringData`,
  "gi",
);
const DATA = /[dD]ata\\{0,3}["']? {0,40}[:=]/g;
/** A sign of a Kubernetes Secret, in a manifest, a Helm diff or a Terraform plan. */
const KUBERNETES_SECRET =
  /kind\W{1,8}Secret\b|Secret \(v1\)|_secret(?:_v1)?" "|type\W{1,8}Opaque|\bv1\.Secret\b/;

/** The name of a block that holds several secrets, each under a name of its own. */
const COLLECTION = /(?:^|_)(?:passwords|secrets|credentials?|creds|tokens|keys)$/;
const SECTION_OF_COLLECTION = /^(passwords|secrets|credentials)\./;
/** Fields of such a block that say whose a secret is or where it is kept. They stay readable. */
const DESCRIBES =
  /(?:^|_)(?:names?|user(?:name)?|login|email|id|type|kind|description|file|path|dir|source|target|external|environment|driver|provider|engine|backend|store|helper|host(?:name)?|server|port|url|uri|endpoint|region|profile|database|namespace|version|mode|uid|gid|scopes?|from|ref|arn|required|enabled|create|ttl|timeout|length|expires?|expiry|expiration|at|in|status|message|error|reason|code|count|labels|annotations|metadata)$/;
const SMALL_NUMBER = /^\d{1,5}$/;

/** The enclosing block that makes fields secret, with its name. */
interface SecretScope {
  name: string;
  nameKind: SecretNameKind;
  /**
   * Which fields are secret: the `value` field and any that look like a token, `most` (all but those that
   * match `DESCRIBES`), or `all`.
   */
  covers: "value" | "most" | "all";
}

/** What a block's own fields say about its child blocks: its Kubernetes `kind`, and its label. */
interface BlockFacts {
  kind?: string;
  label?: SecretScope;
}

export function findSecretsInBlocks(text: string): MaskSpan[] {
  const mentionsKubernetesSecret = KUBERNETES_SECRET.test(text);
  const offsets = offsetsOfSecretBlocks(text, mentionsKubernetesSecret);
  if (offsets.length === 0) return [];
  const blocks = outlineOf(text, offsets);
  const facts = new Map<OutlineBlock | undefined, BlockFacts>(blocks.map((block) => [block, factsOf(block)]));
  const scopes = new Map<OutlineBlock | undefined, SecretScope | undefined>();
  const candidates = blocks.flatMap((block) => {
    const { kind, label } = facts.get(block.parent) ?? {};
    // A diff may show a Secret's data without the `kind` field. Any sign of a Secret in the text then counts.
    const isOfSecret = kind === undefined ? mentionsKubernetesSecret : kind === "Secret";
    const outer = scopes.get(block.parent) ?? (isValueField(block.name) ? label : undefined);
    const scope = scopeOf(block, outer, isOfSecret);
    scopes.set(block, scope);
    return [...(scope ? candidatesInScope(scope, block) : []), ...candidatesInRecords(text, block.fields)];
  });
  return candidates
    .flatMap((candidate) => secretOf(text, candidate) ?? [])
    .map((value) => spanOf(text, value));
}

/** The offsets at which such a block or record may be. Most text has none, and is not parsed at all. */
function offsetsOfSecretBlocks(text: string, mentionsKubernetesSecret: boolean): number[] {
  const heads = [...text.matchAll(SECRET_WORD)].filter(({ 0: word, index }) =>
    matchAt(HEADS_BLOCK, text, index + word.length),
  );
  const others = [LABELS_RECORD, FLAGS_RECORD, ...(mentionsKubernetesSecret ? [DATA] : [])].flatMap(
    (pattern) => [...text.matchAll(pattern)],
  );
  return [...heads, ...others].map(({ index }) => index).sort((a, b) => a - b);
}

function factsOf({ fields }: OutlineBlock): BlockFacts {
  const [label] = fields.flatMap(({ name, value }): SecretScope[] => {
    const nameKind = secretKindOfField(name, value.text);
    return nameKind ? [{ name: value.text, nameKind, covers: "value" }] : [];
  });
  return { kind: fields.find(({ name }) => name === "kind")?.value.text, label };
}

/**
 * The scope of a block's fields: one that the block's name opens, or the one that it inherits from `outer`.
 */
function scopeOf(
  { name }: OutlineBlock,
  outer: SecretScope | undefined,
  isOfSecret: boolean,
): SecretScope | undefined {
  const words = toSnakeCase(SECTION_OF_COLLECTION.exec(name)?.[1] ?? name);
  if (words === "string_data" || (isOfSecret && /^(?:binary_)?data$/.test(words)))
    return { name, nameKind: "password", covers: "all" };
  const nameKind = secretKindOf(words);
  if (nameKind && nameKind !== "ambiguous" && COLLECTION.test(words))
    return { name, nameKind, covers: "most" };
  if (outer && outer.covers !== "value" && !DESCRIBES.test(words)) return outer;
  if (nameKind) return { name, nameKind: secretKindOf(name) ?? nameKind, covers: "value" };
  return name === "" || isValueField(name) ? outer : undefined;
}

function candidatesInScope(
  { name, nameKind, covers }: SecretScope,
  { fields, closer }: OutlineBlock,
): SecretCandidate[] {
  return fields.flatMap((field) => {
    const { text, form } = field.value;
    if (covers === "all" || isValueField(field.name)) return { field, name, nameKind };
    if (field.name === "") {
      // A list may also hold the names of secrets, or validation messages such as "is too short".
      const isName = nameKind !== "password" && (isWords(text) || isResourceName(text));
      return isName || text.includes(" ") ? [] : { field, name, nameKind };
    }
    if (DESCRIBES.test(toSnakeCase(field.name)) || SMALL_NUMBER.test(text)) return [];
    // A `key` may be the secret, or say where in a store it is found.
    if (field.name === "key" && isResourceName(text)) return [];
    // Between round or curly brackets this is source code, where a bare word is a variable or a type.
    if (/^[)}]/.test(closer) && form !== "quoted" && isWords(text)) return [];
    if (covers === "value") {
      const isCode = looksGenerated(text) || (mixesLettersAndDigits(text) && !/[\s/:.]/.test(text));
      return isCode ? { field, name, nameKind } : [];
    }
    return { field, name: field.name, nameKind: nameKind === "credential" ? "password" : nameKind };
  });
}

function secretOf(text: string, { field, name, nameKind }: SecretCandidate): TextValue | undefined {
  if (isCodeReference(text, { ...field, name })) return undefined;
  const { value } = field;
  const whole = readLineValue(text, field, nameKind === "credential" ? "password" : nameKind) ?? value;
  // The structure shows that this is a value and not the start of a sentence, so it is judged as a quoted
  // one.
  return isSecretValue({ ...whole, form: "quoted" }, nameKind, name) ? whole : undefined;
}
