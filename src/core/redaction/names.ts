// Judges by the name of a variable, field or flag whether its value is a secret.

/** Every name of a secret contains one of these, in lower case. They serve as a quick first test. */
export const SECRET_NAME_HINTS = [
  ...["pass", "pw", "secret", "token", "key", "auth", "cred", "sig", "sess", "sid"],
  ...[
    "salt",
    "pepper",
    "jwt",
    "bearer",
    "pat",
    "mnemonic",
    "phrase",
    "webhook",
    "otp",
    "pin",
    "psk",
    "dsn",
    "assertion",
    "verifier",
    "saml",
    "remember",
  ],
];

export const CREDENTIAL_HEADER = /^(?:(?:proxy-)?authorization|(?:set-)?cookie)$/i;

const WORD_BOUNDARY = /([a-z\d])([A-Z])/g;
const SEPARATORS = /[-./: ]/g;

/** Endings that only say which copy or encoding of a secret this is, as in `PASSWORD_OLD` and `TOKEN_B64`. */
const VARIANT =
  /(?:_?\d|_(?:value|base|b64|base64|hex|hash|data|json|raw|str|string|bytes|confirmation|old|new|prod|production|staging|dev|test|live))+$/;

const PASSWORD =
  /(?:pass(?:word|wd|phrase|code)|(?:_|store|key|require)pass|masterauth|[a-z_]pwd|_pw|_pin|mnemonic|(?:seed|recovery|secret)_?phrase)$/;
const CREDENTIAL =
  /(?:secret|token|credentials?|(?:^|_)(?:creds|jwt|bearer|salt|pepper|otp|psk|remember_me)|client_assertion|code_verifier|saml_?response|_(?:auth|pat|sid|session|webhook(?:_url)?)|sess(?:ion)?_?id)$/;
const SECRET_KEY =
  /(?:api|access|secret|private|priv|signing|encryption|crypto|master|account|auth|app|application|client|license|licence|session|shared|subscription|service|admin|deploy|hmac|ssh|role|write)_?key$/;

/** Names that are as common in parsers, maps and test reports as in credentials. */
const LIKELY = /^(?:token|pass|pwd|pw|auth)$/;
const AMBIGUOUS = /(?:^|_)(?:key|sig|signature|session|sid|dsn)$/;
const HARMLESS_KEY = /(?:public|pub|primary|foreign|cache|sort|partition|idempotency|host|object)_?key$/;
/** Names such as `routing_key` usually identify a message, a file or a row, but can be credentials too. */
const KEY_OF_DATA =
  /(?:^|_)(?:routing|s3|bucket|group|index|unique|lookup|hash|range|project|issue|state|lock)_key$/;
const PLURAL = /(?<=password|passphrase|secret|token|key)s$/;

const CREDENTIAL_TOKENS =
  /(?:api|access|auth|bearer|refresh|session|admin|bot|service|github|gitlab)_?tokens$/;

/** In an environment variable the word may stand anywhere, as in `SECRET_FOR_BILLING`. */
const SECRET_WORD_INSIDE = /(?:^|_)(?:SECRET|PASSWORD|PASSWD|TOKEN|API_?KEY|PRIVATE_KEY)_/;
/** Endings of variables that describe a secret and do not hold it, such as `TOKEN_FILE` and `TOKEN_TTL`. */
const ABOUT_A_SECRET =
  /_(?:FILE|PATH|DIR|URL|URI|ENDPOINT|ID|NAME|TYPE|LENGTH|LEN|SIZE|COUNT|LIMIT|MIN|MAX|TTL|EXPIR[A-Z]+|TIMEOUT|SECONDS|HEADER|PREFIX|ENABLED|REQUIRED|MISSING|INVALID|ERROR|FAILED|FOUND|ARN|REGION|USER|USERNAME|COMMAND|METHOD|STORE|ALGORITHM|ISSUER|AUDIENCE|SCOPES?|PROVIDER|BACKEND|POLICY|MODE|FORMAT|FIELD|LIFETIME|INTERVAL|VERSION|HOST|PORT|MANAGER|HASHER|RATE)$/;

/**
 * How sure a name makes it that its value is a secret, from the surest down:
 * - `password`, as in `DB_PASSWORD`: even a plain word is hidden.
 * - `credential`, as in `api_key`: the value is seldom a plain word, so a short bare one stays.
 * - `likely`, as in `token`: a plain word is hidden only in the form `token=word`.
 * - `ambiguous`, as in `key`: the value must look generated.
 */
export type SecretNameKind = "password" | "credential" | "likely" | "ambiguous";

/** Undefined if the name suggests no secret. */
export function secretKindOf(name: string): SecretNameKind | undefined {
  const lowerCase = name.toLowerCase();
  if (!SECRET_NAME_HINTS.some((hint) => lowerCase.includes(hint))) return undefined;
  if (name === "PWD" || name === "OLDPWD") return undefined;

  const words = toSnakeCase(name).replace(VARIANT, "");
  const stem = words.replace(PLURAL, "");
  // Most `tokens` are no secrets: `input_tokens` is a count, and a parser's `tokens` are words.
  if (words.endsWith("tokens") && !CREDENTIAL_TOKENS.test(words)) return "ambiguous";
  if (KEY_OF_DATA.test(stem)) return "ambiguous";
  if (PASSWORD.test(stem) || name === "Pwd") return "password";
  if (HARMLESS_KEY.test(stem)) return undefined;
  if (stem !== "token" && (CREDENTIAL.test(stem) || SECRET_KEY.test(stem))) return "credential";
  if (SECRET_WORD_INSIDE.test(name) && !ABOUT_A_SECRET.test(name)) return "credential";
  if (name.endsWith("_KEY") || name === "TOKEN") return "credential";
  if (LIKELY.test(stem)) return "likely";
  return AMBIGUOUS.test(stem) ? "ambiguous" : undefined;
}

/** `dbPassword`, `db.password` and `DB-PASSWORD` all become `db_password`. */
export function toSnakeCase(name: string): string {
  return name.replace(WORD_BOUNDARY, "$1_$2").replace(SEPARATORS, "_").toLowerCase();
}

/** Whether a name is in capitals, as environment variables are. A diff's `+` or `-` may precede it. */
export function isVariableName(name: string): boolean {
  return /^[-+]?[A-Z_][A-Z\d_]*$/.test(name);
}

/** Whether a flag takes no value, as `--ask-pass` does, so that the next word is no secret. */
export function isSwitch(flag: string): boolean {
  return /^--?(?:no|ask|prompt|with|without|show|use|skip|generate|require|allow)-/.test(flag);
}
