import { findAssignedSecrets } from "./assignments.ts";
import { findPrivateKeys } from "./keys.ts";
import { EMAIL_MASK, SECRET_MASK, type Span, USER_MASK } from "./masks.ts";
import { SECRET_NAME_HINTS } from "./names.ts";
import { isPlaceholder, isWords, looksMachineMade, looksRandom } from "./values.ts";

export interface Rule {
  /** The rule runs, and its pattern is compiled, only on text that holds one of these in any case. */
  hints: readonly string[];
  find(text: string): Span[];
}

interface Hiding {
  mask?: string;
  when?: (value: string) => boolean;
}

/** Hides the pattern's capture group, which must end the match, or else the whole match. */
export function hide(
  hints: readonly string[],
  pattern: RegExp,
  { mask = SECRET_MASK, when }: Hiding = {},
): Rule {
  const find = (text: string) => {
    const spans: Span[] = [];
    for (const match of text.matchAll(pattern)) {
      const value = match[1] ?? match[0];
      const end = match.index + match[0].length;
      if (when?.(value) ?? true) spans.push({ start: end - value.length, end, mask });
    }
    return spans;
  };
  return { hints, find };
}

const ALWAYS = [""];
const real: Hiding = { when: (value) => !isPlaceholder(value.replace(/^["']|["']$/g, "")) };
const notWords: Hiding = { when: (value) => !isPlaceholder(value) && !isWords(value) };
const machineMade: Hiding = { when: looksMachineMade };

/** Tokens that their issuers made recognisable. */
const BY_SHAPE = [
  hide(["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"], /(?:gh[pousr]|github_pat)_\w{16,}/g),
  hide(["akia", "asia", "abia", "acca"], /(?<![A-Z])A(?:KIA|SIA|BIA|CCA)[A-Z0-9]{16}(?![A-Z0-9])/g),
  hide(["sk-"], /(?<![A-Za-z0-9])sk-[\w-]{20,}/g, notWords),
  hide(["_live_", "_test_", "whsec_"], /(?:\b[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{10,}/g),
  hide(["xox", "xapp-"], /(?:xox[a-z]|xapp)-[A-Za-z0-9-]{10,}/g),
  hide(["eyj"], /(?<![\w-])eyJ[\w-]{8,}(?:\.[\w-]*){1,4}/g),
  hide(["aiza", "ya29.", "gocspx-", "1//0"], /(?:AIza|ya29\.|GOCSPX-|\b1\/\/0)[\w.-]{20,}/g),
  hide(
    ["sg.", "hvs.", "hvb.", "dp.", "k.ey"],
    /\b(?:SG|hv[sb]|dp\.(?:pt|st|sa|ct)|[ps]k)\.[\w.-]{20,}/g,
    machineMade,
  ),
  hide(["age-secret-key-"], /AGE-SECRET-KEY-[A-Z0-9]+/g),
  hide([":aa"], /(?<!\d)\d{8,10}:AA[\w-]{30,}/g),
  hide(
    ["_"],
    /\b(?:npm|hf|gsk|r8|do[opr]_v1|shp(?:at|ca|pa|ss)|lin_api|sbp|sb_secret|sntry[su]|pscale_[a-z]+|glsa|glc|rubygems|ntn|secret|figd|dckr_pat|nfp|bkua|lsv2|sq[apu]|pat|vercel|tskey|cio)_[\w+/=-]{20,}/g,
    machineMade,
  ),
  hide(
    ["-"],
    /\b(?:gl(?:pat|dt|rt|ptt|cbt|oas|soat)|pypi|xai|pplx|tskey|nvapi|pul|key|sq0[a-z]{3}|PMAK|NRAK|xkeysib)-[\w.-]{20,}/g,
    machineMade,
  ),
  hide(["sk", "dapi", "-us"], /\b(?:(?:SK|dapi)[0-9a-f]{32}|[0-9a-f]{32}-us\d{1,2})\b/g),
  hide(["$2", "$6$", "$5$", "$argon2"], /\$(?:2[aby]|[56]|argon2i?d?)\$[\w$./+=,]{20,}/g),
];

/** Values that their place gives away. */
const BY_CONTEXT = [
  { hints: SECRET_NAME_HINTS, find: findAssignedSecrets },
  { hints: ["private key", "putty-user-key"], find: findPrivateKeys },
  // The password runs to the last @, since people do not escape theirs.
  hide(["://"], /:\/\/[^\s:/"']{0,200}:(?!\d+\/)([^\s"']{1,400})(?=@[\w[$])/g, real),
  hide(["://"], /:\/\/([^\s:/@"']{12,400})(?=(?::[\w-]{0,20})?@)/g, machineMade),
  hide(["@tcp(", "@unix("], /\w:([^\s:"']{1,200})(?=@(?:tcp|unix)\()/g, real),
  hide(["hooks.", "/webhook"], /(?:hooks\.slack\.com\/\w+|\/api\/webhooks|\/webhookb2)\/([\w/@-]{16,})/g),
  hide(
    ["sig", "code=", "key=", "hmac="],
    /[?&;](?:[\w-]{0,20}signature|sig|hmac|key|code)=([\w%+/=.~-]{12,})/gi,
    notWords,
  ),
  hide(
    ["authorization"],
    /authorization\\?["']?\]?[ \t]{0,8}(?:=>|[:=,])[ \t]{0,8}\[?\\?["']?(?:(?:basic|bearer|token|bot|negotiate|ntlm|api-?key|key)[ \t]+)?([\w+/=.~:|-]{6,})/gi,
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
  hide(["machine ", "login "], /\blogin[ \t]+\S{1,100}\s{1,40}password[ \t]+(\S+)/g, real),
  hide(["password"], /\bpassword (?:is |was |to )?["'`]?([^\s"'`]{6,}(?<![.,:;)]))/gi, {
    when: (value) => /\d/.test(value) && /[a-z]/i.test(value) && !isPlaceholder(value),
  }),
  hide(
    ["token", "key", "secret", "credential"],
    /(?:token|key|secret|credentials?)(?: (?:is|was|provided|used|given))?:? ["'`(]?([\w+/=.~-]{16,})/gi,
    machineMade,
  ),
];

/** Short flags that mean a password only to certain programs. */
const BY_COMMAND = [
  hide(
    ["mysql", "mariadb", "7z"],
    /\b(?:mysql\w*|mariadb[\w-]{0,12}|7z) (?:[^\n|;&]{0,200}? )?-p("[^"\n]+"|'[^'\n]+'|\S+)/g,
    real,
  ),
  hide(
    ["sshpass", " login ", "mongo"],
    /\b(?:sshpass|(?:docker|podman|az|oc|cf|registry) login|mongo(?:sh|dump|restore)?) (?:[^\n|;&]{0,200}? )??-p ?("[^"\n]+"|'[^'\n]+'|\S+)/g,
    real,
  ),
  hide(["redis-cli"], /redis-cli (?:[^\n|;&]{0,200}? )?(?:-a|AUTH) ("[^"\n]+"|'[^'\n]+'|\S+)/g, real),
  hide(
    ["sqlcmd", "zip "],
    /\b(?:sqlcmd|zip|unzip) (?:[^\n|;&]{0,200}? )?-P ?("[^"\n]+"|'[^'\n]+'|\S+)/g,
    real,
  ),
  hide(
    ["-u", "--auth"],
    /(?<!\S)(?:-u ?|-U |--(?:proxy-)?user[ =]|--auth[ =])["']?(?![\d$]+:)[\w.@$-]{1,100}:(?!\/\/)([^\s"']+)/g,
    real,
  ),
  hide([" pass:"], /-pass(?:in|out|word)? pass:(\S+)/g, real),
  hide(
    ["config", "setx ", "export "],
    /\bset \S{0,100}(?:password|secret|token|_key|_auth) +["']?([^\s"']+)/gi,
    notWords,
  ),
];

/** Not the user of a git remote, a password before its host, a version, a scaled image or a unit of systemd. */
const EMAIL_ADDRESS =
  /(?<![\p{L}\p{N}_.%+-])(?!git@)[\p{L}\p{N}_.%+-]{1,64}(?:@|%40)(?<!:\/\/[^\s/:]{0,100}:\S{1,100})(?!\dx\.)(?:[\p{L}\p{N}-]{1,63}\.){1,8}(?!(?:service|socket|timer|js|ts|json|tgz|patch)\b)[A-Za-z]{2,24}\b(?!\.\d)/gu;

/** At the start of a path, or behind a drive, a mount point or a flag. Not in `src/home/` or `GET /home/`. */
const HOME_FOLDER =
  /(?:(?<![\w.@)\]-]|(?:GET|POST|PUT|DELETE) )|(?<=\s-[A-Za-z]|\\n|\/(?:var|usr|export|Data|mnt|host_mnt|[a-z])))\/(?:home|Users)\/(?!(?:Shared|linuxbrew)\b)([^\s/\\:;,"'`<>()[\]{}$*|]*[^\s/\\:;,"'`<>()[\]{}$*|.])/g;
/** A Windows name may hold spaces, if the path goes on. */
const WINDOWS_HOME_FOLDER =
  /[A-Z]:[\\/]{1,4}Users[\\/]{1,4}(?!Public\b)((?:[^\s\\/:"'<>]+ ){1,2}[^\s\\/:"'<>]+(?=[\\/])|[^\s\\/:;,"'<>()%]+)/gi;

const PERSONAL = [
  hide(["@", "%40"], EMAIL_ADDRESS, { mask: EMAIL_MASK }),
  hide(["/home/", "/users/"], HOME_FOLDER, { mask: USER_MASK }),
  hide(["users\\", ":/users/"], WINDOWS_HOME_FOLDER, { mask: USER_MASK }),
  hide(["pytest-of-"], /pytest-of-([\w.-]+)/g, { mask: USER_MASK }),
];

/** Checksums and mangled symbols look random too, and tell failures apart. */
const LONG_WORD = /(?<![\w+/-]|(?:h1|SHA256):)(?!sha\d+-|_{1,2}[ZR])[\w+/-]{32,}={0,2}/g;
const MIXED_CASE_RUN = /^(?=.*[a-z])(?=.*[A-Z]).{16,}/;

/** The last resort for issuers that no rule knows. Paths and names with a hash in them have short parts. */
function isUnknownToken(word: string): boolean {
  const hasRandomPart = word.split(/[/_-]/).some((part) => MIXED_CASE_RUN.test(part) && looksRandom(part));
  return hasRandomPart && looksRandom(word);
}

/** Every pattern takes linear time: it starts at a literal or at the start of a word, or has a bounded reach. */
export const RULES: readonly Rule[] = [
  ...BY_SHAPE,
  ...BY_CONTEXT,
  ...BY_COMMAND,
  ...PERSONAL,
  hide(ALWAYS, LONG_WORD, { when: isUnknownToken }),
];
