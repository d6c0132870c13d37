// Decides whether a value is a secret, given that its name suggests one.

import { SECRET_CHARS_MIN } from "./limits.ts";
import { type SecretNameKind, toSnakeCase } from "./names.ts";
import { isPlaceholder } from "./placeholders.ts";
import type { TextValue } from "./read-value.ts";
import { isPath, isResourceName, isWords, looksGenerated } from "./value-forms.ts";

const NUMBER = /^-?\d{1,10}(?:[._]\d{1,3}){0,3}(?:[a-z]{1,2}|[KM])?$/;
/** Words that make a number under a secret's name a count or a duration: `max_token`, `password_min`. */
const QUANTITY =
  /(?:^|_)(?:max|min|num|n|count|per|total|budget|cost|ttl|age|rounds|retries|attempts|window|expires?|ms|minutes|hours|days|eos|bos|pad)(?:_|$)/;
/** A version, as package.json gives for a package named like a secret: `"jsonwebtoken": "^9.0.2"`. */
const VERSION = /^(?:[\^~]|[<>=]=)\d{1,3}(?:\.[\dx]{1,3}){0,2}$|^v?\d{1,3}\.\d{1,3}\.\d{1,3}$/;
const FLAG_VALUE = /^[01]$/;

/** Names whose value may be a method of signing in: `--default-auth=mysql_native_password`. */
const CHOOSES_METHOD = /(?:auth|credentials?)$/;
/** The names of such methods, built from these words. */
const METHOD =
  /^(?:(?:mysql|native|caching|password|clear|sha\d{0,3}|scram|cram|md5|trust|peer|ident|reject|cert|socket|unix|ed25519|oauth2?|oidc|openid|saml|sso|ldap|pam|kerberos|gssapi|sasl|ntlm|negotiate|digest|plain|login|anonymous|iam|jwt|m?tls|x509|web|legacy|external|1|256|512)(?:[-_,]|$))+$/i;
/** Names whose value is the name of a secret that is kept elsewhere: `existingSecret: shop-db`. */
const CHOOSES_SECRET = /(?:existing|pull|tls|from)_?(?:\w+_)?secrets?$/;
/** A value that says where a secret is, as in Docker's `--secret id=npm,src=.npmrc`. */
const SOURCE_OF_SECRET = /^(?:id|src|source|type|env)=[\w./-]/;
const FILE_NAME = /^[\w./-]+\.(?:json|ya?ml|pem|key|p12|pfx|jks|crt|txt|env|toml)$/;

const BARE_VALUE_CHARS_MIN = 4;
const CREDENTIAL_WORD_CHARS_MIN = 8;

export function isSecretValue({ text, form }: TextValue, nameKind: SecretNameKind, name: string): boolean {
  if (isPlaceholder(text) || isPath(text) || isHarmlessSetting(toSnakeCase(name), text)) return false;
  if (nameKind === "ambiguous") return !text.includes(" ") && looksGenerated(text);
  if (nameKind === "likely") {
    const isCode = !isWords(text) && !text.includes(" ");
    return text.length >= SECRET_CHARS_MIN && (isCode || form === "attached");
  }
  if (form === "quoted" || form === "attached") return true;
  if (!isWords(text)) return text.length >= BARE_VALUE_CHARS_MIN;
  // A plain word with more words after it begins a sentence: `api_key: rotated last week`.
  if (form === "within line") return false;
  return nameKind === "password" || text.length >= CREDENTIAL_WORD_CHARS_MIN;
}

function isHarmlessSetting(name: string, value: string): boolean {
  if (FLAG_VALUE.test(value) || VERSION.test(value) || SOURCE_OF_SECRET.test(value)) return true;
  if (NUMBER.test(value)) return QUANTITY.test(name);
  if (CHOOSES_METHOD.test(name) && METHOD.test(value)) return true;
  if (CHOOSES_SECRET.test(name) && (isWords(value) || isResourceName(value))) return true;
  return FILE_NAME.test(value) && !looksGenerated(value);
}
