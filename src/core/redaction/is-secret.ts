// Whether the value under a telling name is a secret.
import { SECRET_CHARS_MIN } from "./limits.ts";
import { type Secrecy, wordsOf } from "./names.ts";
import { isPlaceholder } from "./placeholders.ts";
import type { Value } from "./read-value.ts";
import { isPath, isSpelledName, isWords, looksMachineMade } from "./value-forms.ts";

const NUMBER = /^-?\d{1,10}(?:[._]\d{1,3}){0,3}(?:[a-z]{1,2}|[KM])?$/;
const QUANTITY =
  /(?:^|_)(?:max|min|num|n|count|per|total|budget|cost|ttl|age|rounds|retries|attempts|window|expires?|ms|minutes|hours|days|eos|bos|pad)(?:_|$)/;
/** As a manifest gives it for a package such as `jsonwebtoken`. */
const VERSION = /^(?:[\^~]|[<>=]=)\d{1,3}(?:\.[\dx]{1,3}){0,2}$|^v?\d{1,3}\.\d{1,3}\.\d{1,3}$/;
const FLAG_VALUE = /^[01]$/;

const CHOOSES_METHOD = /(?:auth|credentials?)$/;
/** Methods of signing in, and the words that their names are made of. */
const METHOD =
  /^(?:(?:mysql|native|caching|password|clear|sha\d{0,3}|scram|cram|md5|trust|peer|ident|reject|cert|socket|unix|ed25519|oauth2?|oidc|openid|saml|sso|ldap|pam|kerberos|gssapi|sasl|ntlm|negotiate|digest|plain|login|anonymous|iam|jwt|m?tls|x509|web|legacy|external|1|256|512)(?:[-_,]|$))+$/i;
/** These take the name of a secret that is kept elsewhere. */
const CHOOSES_SECRET = /(?:existing|pull|tls|from)_?(?:\w+_)?secrets?$/;
/** As Docker's `--secret id=npm,src=.npmrc` has it. */
const SOURCE_OF_SECRET = /^(?:id|src|source|type|env)=[\w./-]/;
const FILE_NAME = /^[\w./-]+\.(?:json|ya?ml|pem|key|p12|pfx|jks|crt|txt|env|toml)$/;

const BARE_VALUE_CHARS_MIN = 4;
const CREDENTIAL_WORD_CHARS_MIN = 8;

export function isSecretValue({ text, setting }: Value, secrecy: Secrecy, name: string): boolean {
  if (isPlaceholder(text) || isPath(text) || isHarmlessSetting(wordsOf(name), text)) return false;
  if (secrecy === "ambiguous") return !text.includes(" ") && looksMachineMade(text);
  if (secrecy === "likely") {
    const isCode = !isWords(text) && !text.includes(" ");
    return text.length >= SECRET_CHARS_MIN && (isCode || setting === "attached");
  }
  if (setting === "quoted" || setting === "attached") return true;
  if (!isWords(text)) return text.length >= BARE_VALUE_CHARS_MIN;
  // A plain word that more words follow begins a sentence.
  if (setting === "within line") return false;
  return secrecy === "password" || text.length >= CREDENTIAL_WORD_CHARS_MIN;
}

function isHarmlessSetting(name: string, value: string): boolean {
  if (FLAG_VALUE.test(value) || VERSION.test(value) || SOURCE_OF_SECRET.test(value)) return true;
  if (NUMBER.test(value)) return QUANTITY.test(name);
  if (CHOOSES_METHOD.test(name) && METHOD.test(value)) return true;
  if (CHOOSES_SECRET.test(name) && (isWords(value) || isSpelledName(value))) return true;
  return FILE_NAME.test(value) && !looksMachineMade(value);
}
