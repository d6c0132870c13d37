import { findAssignedSecrets } from "../layouts/assignments.ts";
import { findSecretsInBlocks } from "../layouts/blocks.ts";
import { findNearbySecrets } from "../layouts/nearby.ts";
import { findSecretsInInserts, findSecretsInTables } from "../layouts/tables.ts";
import { SECRET_NAME_HINTS } from "../names.ts";
import { findPrivateKeys } from "../private-keys.ts";
import { hide, ifGenerated, ifLettersAndDigits, unlessPlaceholder, unlessWords } from "./rule.ts";

/** "Password" in languages with Latin letters. A plain word after it may be part of a sentence, and stays. */
const FOREIGN_NAMES = ["passwort", "kennwort", "contraseña", "mot de passe", "senha", "wachtwoord", "hasło"];
/** "Password", "token" and "key" in other scripts. Latin letters after them can only be the value. */
const NAMES_IN_OTHER_SCRIPTS = [
  "密码",
  "密碼",
  "令牌",
  "密钥",
  "パスワード",
  "トークン",
  "비밀번호",
  "пароль",
  "токен",
];

const SECRET_NAME = "(?:password|secret|token|api_?key)";
/** What precedes the old value in `password changed from "a" to "b"` or `password "a" -> "b"`. */
const BEFORE_CHANGE = String.raw`${SECRET_NAME}["']?:? (?:[a-z]{1,12} ){0,2}(?:from ["']|["'](?=[^"'\n]{0,200}["'] (?!to)))`;
const BETWEEN_OLD_AND_NEW = `["'] (?:to|[-=]>|→) ["']`;
const CHANGE_HINTS = ["' to '", '" to "', "> '", '> "', "→"];
/** The YAML differ dyff prints a path, then `± value change`, then the old and the new value. */
const DYFF_HINT = "± value";
const BEFORE_DYFF_CHANGE = String.raw`${SECRET_NAME}(?: .{0,200})?\n *${DYFF_HINT} change\n *- `;

function afterNames(names: string[]): RegExp {
  return new RegExp(`(?:${names.join("|")}) ?[:：=] ?([!-~]{4,})`, "gi");
}

/**
 * Rules for values that are known as secrets from the text around them, such as a name, a header or a URL.
 */
export const BY_CONTEXT = [
  { hints: SECRET_NAME_HINTS, find: findAssignedSecrets },
  { hints: SECRET_NAME_HINTS, find: findNearbySecrets },
  {
    hints: [
      ...SECRET_NAME_HINTS,
      "secure",
      "sensitive",
      "masked",
      "noecho",
      "stringdata",
      "opaque",
      "cookie",
    ],
    find: findSecretsInBlocks,
  },
  { hints: ["pass", "secret", "token", "key"], find: findSecretsInTables },
  { hints: ["insert "], find: findSecretsInInserts },
  // A table row without its heading: `| DB_PASSWORD | value |`.
  hide(
    ["pass", "secret", "token", "_key"],
    /(?:PASSWORD|_PASS|_SECRET|_TOKEN|API_KEY)(?: {2,40}|\t| {1,40}[|│] {1,40})([^\s|│]{4,})(?= {0,40}[|│]?$)/gm,
    unlessPlaceholder,
  ),
  { hints: ["private key", "putty-user-key"], find: findPrivateKeys },
  // `://user:password@host`. The password runs to the last @, since people do not escape theirs.
  hide(["://"], /:\/\/[^\s:/"']{0,200}:(?!\d+\/)([^\s"']{1,400})(?=@[\w[$])/g, unlessPlaceholder),
  // A token in the place of the user: `://token@host`.
  hide(["://"], /:\/\/([^\s:/@"']{12,400})(?=(?::[\w-]{0,20})?@)/g, ifGenerated),
  // A URL's password when the URL is escaped inside JSON or inside another URL.
  hide(
    [":\\/\\/", "%2f%2f"],
    /(?::\\\/\\\/[\w.-]{0,80}:|%2F%2F[\w.-]{0,80}%3A)([^\s"'&]{1,200}?)(?=@|%40)/gi,
    unlessPlaceholder,
  ),
  // Links that grant access to whoever has them: password resets, invitations, API keys in the path.
  hide(
    ["reset", "invit", "verif", "confirm", "magic", "/v2/", "/v3/"],
    /:\/\/[^\s"']{1,200}?(?:(?:reset|invit|verif|confirm|magic)[\w-]{0,20}|\/v[23])\/([\w-]{20,})/gi,
    ifGenerated,
  ),
  // Oracle's `user/password@host`.
  hide(["oracle:", "sqlplus "], /(?:oracle:\w+:|sqlplus (?:-\w )?)\w{1,80}\/([^\s@]+)/g, unlessPlaceholder),
  // A line of .pgpass.
  hide([":5432:"], /(?<!\S)[\w.*-]{1,200}:5432:[\w*-]{1,80}:[\w*-]{1,80}:(\S+)/g, unlessPlaceholder),
  // `credentials user:password`, and `auth=("user", "password")` in source code.
  hide(["credential"], /credentials?:? [\w.@-]{1,80}:([^\s"']{6,})/gi, unlessWords),
  hide(
    ["auth", "credential"],
    /(?:auth|authentication|credentials?)[=(]\(?["'][^"'\n]{1,100}["'], ?["']([^"'\n]+)/gi,
    unlessPlaceholder,
  ),
  // Redis's configuration.
  hide(["requirepass", "masterauth"], /\b(?:requirepass|masterauth) (\S+)/g, unlessPlaceholder),
  hide(FOREIGN_NAMES, afterNames(FOREIGN_NAMES), unlessWords),
  hide(NAMES_IN_OTHER_SCRIPTS, afterNames(NAMES_IN_OTHER_SCRIPTS), unlessPlaceholder),
  // Go's MySQL address: `user:password@tcp(host)`.
  hide(["@tcp(", "@unix("], /\w:([^\s:"']{1,200})(?=@(?:tcp|unix)\()/g, unlessPlaceholder),
  // The webhook URLs of Slack, Discord and Teams, and then the query parameters of signed URLs.
  hide(["hooks.", "/webhook"], /(?:hooks\.slack\.com\/\w+|\/api\/webhooks|\/webhookb2)\/([\w/@-]{16,})/g),
  hide(
    ["sig", "code=", "key=", "hmac=", "appid=", "policy=", "ticket="],
    /[?&;](?:[\w-]{0,20}signature|sig|hmac|key|code|appid|policy|ticket)=([\w%+/=.~-]{12,})/gi,
    unlessWords,
  ),
  hide(
    ["authorization"],
    /authorization\\?["']?\]?[ \t]{0,8}(?:=>|[:=,])[ \t]{0,8}\[?\\?["']?(?:[a-z][\w-]{1,20}[ \t]+)?([\w+/=.~:|-]{6,})/gi,
    unlessWords,
  ),
  hide(["digest ", "oauth "], /authorization: (?:digest|oauth) ([^\n]+)/gi),
  hide(["bearer "], /\bbearer +([\w+/=.~|-]{8,})/gi, unlessWords),
  hide(
    ["basic ", "ntlm ", "negotiate "],
    /\b(?:Basic|NTLM|Negotiate) +([A-Za-z0-9+/]{12,}={0,2})/g,
    ifGenerated,
  ),
  hide(["cookie"], /cookie\\?["']?(?:[:=] ?| )\[? ?\\?["']?([\w.%-]{1,80}=[^\n"']+)/gi),
  hide(["cookie:"], /cookie: ([\w%+/=.-]{12,})/gi, ifGenerated),
  // A value that a GitHub Actions step asks to have masked.
  hide(["::add-mask::"], /::add-mask::(\S+)/g, unlessPlaceholder),
  hide(["recovery", "backup"], /(?:recovery|backup) codes?: ?([\w-]{8,})/gi, unlessWords),
  // The private parts of a JSON Web Key.
  hide(['"kty"'], /"(?:d|p|q|dp|dq|qi|k)": ?"([\w-]{16,})/g),
  // `secret value: x` in a log, SQL's `PASSWORD 'x'`, and the pair `("API_TOKEN", "x")`.
  hide(
    ["pass", "secret", "token", "key"],
    /(?:password|secret|token|api_?key|_KEY)["']?(?:,?[ \t]{1,40}["']?value["']?[:=] ?["']?)([^\s"']+)/gi,
    unlessPlaceholder,
  ),
  hide(
    ["password", "identified"],
    /\b(?:PASSWORD|password|IDENTIFIED (?:WITH \w+ )?BY|identified by)[ (]'([^'\n]+)(?=')/g,
    unlessPlaceholder,
  ),
  hide(
    ["', ", '", ', '","', "','"],
    /["'][A-Z_]{0,40}(?:PASSWORD|TOKEN|SECRET|_KEY)["'], ?["']([^\s"']+)/g,
    unlessWords,
  ),
  // The old and the new value of a change.
  hide(
    CHANGE_HINTS,
    () => new RegExp(String.raw`${BEFORE_CHANGE}([^"'\n]{1,200})(?=${BETWEEN_OLD_AND_NEW})`, "gi"),
    unlessPlaceholder,
  ),
  hide(
    CHANGE_HINTS,
    () => new RegExp(String.raw`${BEFORE_CHANGE}[^"'\n]{0,200}${BETWEEN_OLD_AND_NEW}([^"'\n]+)`, "gi"),
    unlessPlaceholder,
  ),
  hide([DYFF_HINT], () => new RegExp(`${BEFORE_DYFF_CHANGE}(.+)`, "gi"), unlessPlaceholder),
  hide(
    [DYFF_HINT],
    () => new RegExp(String.raw`${BEFORE_DYFF_CHANGE}.+\n *\+ (.+)`, "gi"),
    unlessPlaceholder,
  ),
  // A Dockerfile's `ENV DB_PASSWORD value`.
  hide(["env "], /\bENV \w{0,40}(?:PASSWORD|TOKEN|SECRET|_KEY) +(\S+)/g, unlessPlaceholder),
  // A .netrc file.
  hide(
    ["machine ", "login "],
    /\blogin[ \t]+\S{1,100}\s{1,40}password[ \t]+(?!\| )(\S+)/g,
    unlessPlaceholder,
  ),
  // Sentences: `the password is hunter2`, `invalid token: …`.
  hide(["password"], /\bpassword (?:is |was |to )?["'`]?([^\s"'`]{6,}(?<![.,:;)]))/gi, ifLettersAndDigits),
  hide(
    ["token", "key", "secret", "credential"],
    /(?:token|key|secret|credentials?)(?: (?:is|was|provided|used|given))?:? ["'`(]?([\w+/=.~-]{16,})/gi,
    ifGenerated,
  ),
];
