import { findAssignedSecrets } from "../layouts/assignments.ts";
import { findSecretsInBlocks } from "../layouts/blocks.ts";
import { findNearbySecrets } from "../layouts/nearby.ts";
import { findSecretsInInserts, findSecretsInTables } from "../layouts/tables.ts";
import { SECRET_NAME_HINTS } from "../names.ts";
import { findPrivateKeys } from "../private-keys.ts";
import { hide, machineMade, notWords, real, unlikeAName } from "./rule.ts";

/** "Password" in languages whose sentences could go on in Latin letters. */
const FOREIGN_NAMES = ["passwort", "kennwort", "contraseña", "mot de passe", "senha", "wachtwoord", "hasło"];
/** "Password", "token" and "key" in other scripts, after which Latin letters can only be the value. */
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

const TELLING_NAME = "(?:password|secret|token|api_?key)";
/** Up to the old value of `password changed from "a" to "b"`, or of `password "a" -> "b"`. */
const BEFORE_CHANGE = String.raw`${TELLING_NAME}["']?:? (?:[a-z]{1,12} ){0,2}(?:from ["']|["'](?=[^"'\n]{0,200}["'] (?!to)))`;
const BECOMES = `["'] (?:to|[-=]>|→) ["']`;
const CHANGE_HINTS = ["' to '", '" to "', "> '", '> "', "→"];
/** dyff gives a path, and below it the old and the new value. */
const BEFORE_DYFF_CHANGE = String.raw`${TELLING_NAME}(?: .{0,200})?\n *± value change\n *- `;

function afterNames(names: string[]): RegExp {
  return new RegExp(`(?:${names.join("|")}) ?[:：=] ?([!-~]{4,})`, "gi");
}

/** Values that their place gives away. */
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
  // A row of two cells, without its table's head.
  hide(
    ["pass", "secret", "token", "_key"],
    /(?:PASSWORD|_PASS|_SECRET|_TOKEN|API_KEY)(?: {2,40}|\t| {1,40}[|│] {1,40})([^\s|│]{4,})(?= {0,40}[|│]?$)/gm,
    real,
  ),
  { hints: ["private key", "putty-user-key"], find: findPrivateKeys },
  // The password runs to the last @, since people do not escape theirs.
  hide(["://"], /:\/\/[^\s:/"']{0,200}:(?!\d+\/)([^\s"']{1,400})(?=@[\w[$])/g, real),
  hide(["://"], /:\/\/([^\s:/@"']{12,400})(?=(?::[\w-]{0,20})?@)/g, machineMade),
  // The same inside JSON, and inside another address.
  hide(
    [":\\/\\/", "%2f%2f"],
    /(?::\\\/\\\/[\w.-]{0,80}:|%2F%2F[\w.-]{0,80}%3A)([^\s"'&]{1,200}?)(?=@|%40)/gi,
    real,
  ),
  // Links that let in whoever has them.
  hide(
    ["reset", "invit", "verif", "confirm", "magic", "/v2/", "/v3/"],
    /:\/\/[^\s"']{1,200}?(?:(?:reset|invit|verif|confirm|magic)[\w-]{0,20}|\/v[23])\/([\w-]{20,})/gi,
    machineMade,
  ),
  hide(["oracle:", "sqlplus "], /(?:oracle:\w+:|sqlplus (?:-\w )?)\w{1,80}\/([^\s@]+)/g, real),
  // A line of .pgpass.
  hide([":5432:"], /(?<!\S)[\w.*-]{1,200}:5432:[\w*-]{1,80}:[\w*-]{1,80}:(\S+)/g, real),
  // A pair of user and password in source code.
  hide(["credential"], /credentials?:? [\w.@-]{1,80}:([^\s"']{6,})/gi, notWords),
  hide(
    ["auth", "credential"],
    /(?:auth|authentication|credentials?)[=(]\(?["'][^"'\n]{1,100}["'], ?["']([^"'\n]+)/gi,
    real,
  ),
  hide(["requirepass", "masterauth"], /\b(?:requirepass|masterauth) (\S+)/g, real),
  hide(FOREIGN_NAMES, afterNames(FOREIGN_NAMES), notWords),
  hide(NAMES_IN_OTHER_SCRIPTS, afterNames(NAMES_IN_OTHER_SCRIPTS), real),
  // The address of a database in Go.
  hide(["@tcp(", "@unix("], /\w:([^\s:"']{1,200})(?=@(?:tcp|unix)\()/g, real),
  hide(["hooks.", "/webhook"], /(?:hooks\.slack\.com\/\w+|\/api\/webhooks|\/webhookb2)\/([\w/@-]{16,})/g),
  hide(
    ["sig", "code=", "key=", "hmac=", "appid=", "policy=", "ticket="],
    /[?&;](?:[\w-]{0,20}signature|sig|hmac|key|code|appid|policy|ticket)=([\w%+/=.~-]{12,})/gi,
    notWords,
  ),
  hide(
    ["authorization"],
    /authorization\\?["']?\]?[ \t]{0,8}(?:=>|[:=,])[ \t]{0,8}\[?\\?["']?(?:[a-z][\w-]{1,20}[ \t]+)?([\w+/=.~:|-]{6,})/gi,
    notWords,
  ),
  hide(["digest ", "oauth "], /authorization: (?:digest|oauth) ([^\n]+)/gi),
  hide(["bearer "], /\bbearer +([\w+/=.~|-]{8,})/gi, notWords),
  hide(
    ["basic ", "ntlm ", "negotiate "],
    /\b(?:Basic|NTLM|Negotiate) +([A-Za-z0-9+/]{12,}={0,2})/g,
    machineMade,
  ),
  hide(["cookie"], /cookie\\?["']?(?:[:=] ?| )\[? ?\\?["']?([\w.%-]{1,80}=[^\n"']+)/gi),
  hide(["cookie:"], /cookie: ([\w%+/=.-]{12,})/gi, machineMade),
  hide(["::add-mask::"], /::add-mask::(\S+)/g, real),
  hide(["recovery", "backup"], /(?:recovery|backup) codes?: ?([\w-]{8,})/gi, notWords),
  // The private parts of a JSON Web Key.
  hide(['"kty"'], /"(?:d|p|q|dp|dq|qi|k)": ?"([\w-]{16,})/g),
  // A sentence or a line of a log may give the name and the value side by side.
  hide(
    ["pass", "secret", "token", "key"],
    /(?:password|secret|token|api_?key|_KEY)["']?(?:,?[ \t]{1,40}["']?value["']?[:=] ?["']?)([^\s"']+)/gi,
    real,
  ),
  hide(
    ["password", "identified"],
    /\b(?:PASSWORD|password|IDENTIFIED (?:WITH \w+ )?BY|identified by)[ (]'([^'\n]+)(?=')/g,
    real,
  ),
  hide(
    ["', ", '", ', '","', "','"],
    /["'][A-Z_]{0,40}(?:PASSWORD|TOKEN|SECRET|_KEY)["'], ?["']([^\s"']+)/g,
    notWords,
  ),
  // As a tool reports a change in words.
  hide(
    CHANGE_HINTS,
    () => new RegExp(String.raw`${BEFORE_CHANGE}([^"'\n]{1,200})(?=${BECOMES})`, "gi"),
    real,
  ),
  hide(
    CHANGE_HINTS,
    () => new RegExp(String.raw`${BEFORE_CHANGE}[^"'\n]{0,200}${BECOMES}([^"'\n]+)`, "gi"),
    real,
  ),
  hide(["± value"], () => new RegExp(`${BEFORE_DYFF_CHANGE}(.+)`, "gi"), real),
  hide(["± value"], () => new RegExp(String.raw`${BEFORE_DYFF_CHANGE}.+\n *\+ (.+)`, "gi"), real),
  hide(["env "], /\bENV \w{0,40}(?:PASSWORD|TOKEN|SECRET|_KEY) +(\S+)/g, real),
  // A .netrc file.
  hide(["machine ", "login "], /\blogin[ \t]+\S{1,100}\s{1,40}password[ \t]+(?!\| )(\S+)/g, real),
  hide(["password"], /\bpassword (?:is |was |to )?["'`]?([^\s"'`]{6,}(?<![.,:;)]))/gi, unlikeAName),
  hide(
    ["token", "key", "secret", "credential"],
    /(?:token|key|secret|credentials?)(?: (?:is|was|provided|used|given))?:? ["'`(]?([\w+/=.~-]{16,})/gi,
    machineMade,
  ),
];
