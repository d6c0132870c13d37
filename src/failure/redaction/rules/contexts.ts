import { findAssignedSecrets } from "../assignments.ts";
import { findPrivateKeys } from "../keys.ts";
import { SECRET_NAME_HINTS } from "../names.ts";
import { isPlaceholder } from "../values.ts";
import { hide, machineMade, notWords, real } from "./rule.ts";

/** Values that their place gives away. */
export const BY_CONTEXT = [
  { hints: SECRET_NAME_HINTS, find: findAssignedSecrets },
  { hints: ["private key", "putty-user-key"], find: findPrivateKeys },
  // The password runs to the last @, since people do not escape theirs.
  hide(["://"], /:\/\/[^\s:/"']{0,200}:(?!\d+\/)([^\s"']{1,400})(?=@[\w[$])/g, real),
  hide(["://"], /:\/\/([^\s:/@"']{12,400})(?=(?::[\w-]{0,20})?@)/g, machineMade),
  hide(["oracle:", "sqlplus "], /(?:oracle:\w+:|sqlplus (?:-\w )?)\w{1,80}\/([^\s@]+)/g, real),
  // A line of .pgpass.
  hide([":5432:"], /(?<!\S)[\w.*-]{1,200}:5432:[\w*-]{1,80}:[\w*-]{1,80}:(\S+)/g, real),
  // A pair of user and password in Python.
  hide(["auth"], /auth[=(]\(?["'][^"'\n]{1,100}["'], ?["']([^"'\n]+)/gi, real),
  hide(["requirepass", "masterauth"], /\b(?:requirepass|masterauth) (\S+)/g, real),
  hide(
    ["密码", "密碼", "パスワード", "비밀번호"],
    /(?:密[码碼]|パスワード|비밀번호) ?[:：=] ?([!-~]{4,})/g,
    real,
  ),
  // The address of a database in Go.
  hide(["@tcp(", "@unix("], /\w:([^\s:"']{1,200})(?=@(?:tcp|unix)\()/g, real),
  hide(["hooks.", "/webhook"], /(?:hooks\.slack\.com\/\w+|\/api\/webhooks|\/webhookb2)\/([\w/@-]{16,})/g),
  hide(
    ["sig", "code=", "key=", "hmac="],
    /[?&;](?:[\w-]{0,20}signature|sig|hmac|key|code)=([\w%+/=.~-]{12,})/gi,
    notWords,
  ),
  hide(
    ["authorization"],
    /authorization\\?["']?\]?[ \t]{0,8}(?:=>|[:=,])[ \t]{0,8}\[?\\?["']?(?:[a-z][\w-]{1,20}[ \t]+)?([\w+/=.~:|-]{6,})/gi,
    notWords,
  ),
  hide(["digest ", "oauth "], /authorization: (?:digest|oauth) ([^\n]+)/gi),
  hide(["bearer "], /\bbearer +([\w+/=.~|-]{8,})/gi, notWords),
  hide(["basic "], /\bBasic +([A-Za-z0-9+/]{12,}={0,2})/g, machineMade),
  hide(["cookie"], /cookie\\?["']?(?:[:=] ?| )\[? ?\\?["']?([\w.%-]{1,80}=[^\n"']+)/gi),
  // Kubernetes, XML settings and calls such as setenv put the name and the value side by side.
  hide(
    ["pass", "secret", "token", "key"],
    /(?:password|secret|token|api_?key|_KEY)["']?(?:,?\s{1,40}["']?value["']?[:=] ?["']?)([^\s"']+)/gi,
    real,
  ),
  hide(
    ["password", "identified"],
    /\b(?:PASSWORD|password|IDENTIFIED (?:WITH \w+ )?BY|identified by)[ (]'([^'\n]+)(?=')/g,
    real,
  ),
  hide(
    ["', ", '", ', '","', "','"],
    /["'](?:--[\w-]{0,20}(?:password|token|secret|api-key)|[A-Z_]{0,40}(?:PASSWORD|TOKEN|SECRET|_KEY))["'], ?["']([^\s"']+)/g,
    notWords,
  ),
  hide(["env "], /\bENV \w{0,40}(?:PASSWORD|TOKEN|SECRET|_KEY) +(\S+)/g, real),
  // A .netrc file.
  hide(["machine ", "login "], /\blogin[ \t]+\S{1,100}\s{1,40}password[ \t]+(\S+)/g, real),
  hide(["password"], /\bpassword[ \t]{1,40}(?:is |was |to )?["'`]?([^\s"'`]{6,}(?<![.,:;)]))/gi, {
    when: (value) => /\d/.test(value) && /[a-z]/i.test(value) && !isPlaceholder(value),
  }),
  hide(
    ["token", "key", "secret", "credential"],
    /(?:token|key|secret|credentials?)(?: (?:is|was|provided|used|given))?:? ["'`(]?([\w+/=.~-]{16,})/gi,
    machineMade,
  ),
];
