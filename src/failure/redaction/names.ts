/** Every secret name holds one of these, in lower case. */
export const SECRET_NAME_HINTS = [
  ...["pass", "pw", "secret", "token", "key", "auth", "cred", "sig", "sess", "sid"],
  ...[
    "salt",
    "pepper",
    "jwt",
    "bearer",
    "pat",
    "mnemonic",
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

const WORD_BOUNDARY = /([a-z\d])([A-Z])/g;
const SEPARATORS = /[-.]/g;

/** Endings that only say which copy or encoding of a secret this is. */
const VARIANT =
  /(?:_?\d|_(?:value|base|b64|base64|hex|hash|data|json|raw|str|string|bytes|confirmation|old|new|prod|production|staging|dev|test|live))+$/;

const PASSWORD = /(?:pass(?:word|wd|phrase|code)|(?:_|store|key)pass|[a-z_]pwd|_pw|_pin|mnemonic)$/;
const CREDENTIAL =
  /(?:secret|token|credentials?|(?:^|_)(?:creds|jwt|bearer|salt|pepper|otp|psk|remember_me)|client_assertion|code_verifier|saml_?response|_(?:auth|pat|sid|session|webhook(?:_url)?)|sess(?:ion)?_?id)$/;
const SECRET_KEY =
  /(?:api|access|secret|private|priv|signing|encryption|crypto|master|account|auth|app|application|client|license|licence|session|shared|subscription|service|admin|deploy|hmac|ssh|role|write)_?key$/;

/** Names that are as common in parsers, maps and test reports as in credentials. */
const LIKELY = /^(?:token|pass|pwd|pw|auth)$/;
const AMBIGUOUS = /(?:^|_)(?:key|sig|signature|session|sid|dsn)$/;
const HARMLESS_KEY = /(?:public|pub|primary|foreign|cache|sort|partition|idempotency|host|object)_?key$/;

/** As in SECRET_FOR_BILLING: in a variable's name the telling word may stand anywhere. */
const SECRET_WORD_INSIDE = /(?:^|_)(?:SECRET|PASSWORD|PASSWD|TOKEN|API_?KEY|PRIVATE_KEY)_/;
const ABOUT_A_SECRET =
  /_(?:FILE|PATH|DIR|URL|URI|ENDPOINT|ID|NAME|TYPE|LENGTH|LEN|SIZE|COUNT|LIMIT|MIN|MAX|TTL|EXPIR[A-Z]+|TIMEOUT|SECONDS|HEADER|PREFIX|ENABLED|REQUIRED|MISSING|INVALID|ERROR|FAILED|FOUND|ARN|REGION|USER|USERNAME|COMMAND|METHOD|STORE)$/;

/**
 * How surely a value under this name is a secret. A password may be any word, a credential is
 * seldom a plain one, a likely name needs a value that is no word, and an ambiguous one a value that
 * looks made by a machine.
 */
export type Secrecy = "password" | "credential" | "likely" | "ambiguous";

export function secrecyOf(name: string): Secrecy | undefined {
  const lowerCase = name.toLowerCase();
  if (!SECRET_NAME_HINTS.some((hint) => lowerCase.includes(hint))) return undefined;
  if (name === "PWD" || name === "OLDPWD") return undefined;

  const words = name.replace(WORD_BOUNDARY, "$1_$2").replace(SEPARATORS, "_").toLowerCase();
  const stem = words.replace(VARIANT, "");
  if (PASSWORD.test(stem) || name === "Pwd") return "password";
  if (HARMLESS_KEY.test(stem)) return undefined;
  if (stem !== "token" && (CREDENTIAL.test(stem) || SECRET_KEY.test(stem))) return "credential";
  if (SECRET_WORD_INSIDE.test(name) && !ABOUT_A_SECRET.test(name)) return "credential";
  if (name.endsWith("_KEY") || name === "TOKEN") return "credential";
  if (LIKELY.test(stem)) return "likely";
  return AMBIGUOUS.test(stem) ? "ambiguous" : undefined;
}
