import { looksMachineMade } from "../value-forms.ts";
import { hide, machineMade, notWords, type Rule, real } from "./rule.ts";

const OTHER_ARGUMENTS = String.raw`(?:[^\n|;&]{0,200}? )??["']?`;
const ARGUMENT = String.raw`((?<=["']-\w)[^"'\n]+|"[^"\n]+"|'[^'\n]+'|\S+)`;

/** The argument of a flag that means a password only to certain programs. */
function passwordFlag(hints: string[], program: RegExp, flag: RegExp): Rule {
  const pattern = () =>
    new RegExp(String.raw`\b(?:${program.source}) ${OTHER_ARGUMENTS}(?:${flag.source})${ARGUMENT}`, "g");
  return hide(hints, pattern, real);
}

/** `-u name:password`, but not a user and a group, as in `-u 1000:1000`. */
const USER_AND_PASSWORD =
  /(?<!\S)(?:-u ?|-U |--(?:proxy-)?user[ =]|--auth[ =])["']?(?![\d$]+:)[\w.@$-]{1,100}:(?!\/\/)([^\s"']+)/g;
/** MySQL's `-u name -pPASSWORD`, in a list of arguments that is printed without its program. */
const LISTED_USER_AND_PASSWORD =
  /["']-u(?:["'],\s{0,40}["'])?[\w.@-]{1,80}["'],\s{0,40}["']-p([^"'\n]{4,200})(?=["'])/g;
const PUNCTUATED = /\w[!#$%&*@]/;
const PIPED_PASSWORD =
  /\becho (?:-n )?(\S{1,400})(?= ?\|[^\n|]{0,200}(?:--password-stdin|--with-token|sudo -S))/g;
/** `npm config set NAME VALUE`, and the like. */
const SETTING = /\bset \S{0,100}(?:password|secret|token|_key|_auth) +["']?([^\s"']+)/gi;

/** Test runners print `PASS` too, before a name. */
function isNoTestName(value: string): boolean {
  return looksMachineMade(value) || PUNCTUATED.test(value);
}

/** Secrets on command lines, where no name gives them away. */
export const BY_COMMAND = [
  passwordFlag(["mysql", "mariadb", "7z"], /mysql\w{0,12}|mariadb[\w-]{0,12}|7z/, /-p/),
  passwordFlag(["sshpass", "mongo", "twine"], /sshpass|twine|mongo(?:sh|dump|restore)?/, /-p ?/),
  passwordFlag([" login "], /(?:docker|podman|az|oc|cf|registry) login/, /-p ?/),
  passwordFlag(["redis-cli"], /redis-cli/, /-a |AUTH /),
  passwordFlag(
    ["sqlcmd", "zip ", "mosquitto", "snowsql"],
    /sqlcmd|snowsql|mosquitto_[ps]ub|zip|unzip/,
    /-P ?/,
  ),
  passwordFlag(["ldap"], /ldap[a-z]{1,10}/, /-w ?/),
  passwordFlag(["smbclient"], /smbclient/, /(?:-U ?|--user=)[\w\\/.-]{1,80}%/),
  passwordFlag(["htpasswd"], /htpasswd/, /-\w{0,5}b\w{0,5} (?:\S{1,200} ){1,2}/),
  passwordFlag(["secret set"], /secret set/, /(?:--body|--value|-b)[ =]/),
  passwordFlag(["ssh-keygen"], /ssh-keygen/, /-[NP] (?!""|'')/),
  passwordFlag(["nuget"], /nuget push/, /-k /),
  passwordFlag(["lftp"], /lftp/, /-u [\w.@-]{1,80},/),
  passwordFlag([" -a "], /https?|xh/, /-a [\w.@-]{1,80}:/),
  passwordFlag(["rabbitmqctl"], /rabbitmqctl/, /(?:add_user|change_password) \S{1,80} /),
  passwordFlag([" pass:"], /openssl/, /-pass(?:in|out|word)? pass:/),
  passwordFlag(["openssl"], /openssl/, /-[kK] /),
  passwordFlag(
    ["put-parameter"],
    /put-parameter(?=.{0,400}(?:SecureString|[Pp]ass|[Ss]ecret|[Tt]oken|[Kk]ey|PASS|SECRET|TOKEN|KEY))/,
    /--value[ =]/,
  ),
  hide(
    ["--from-literal"],
    /--from-literal(?<=\bsecret generic .{1,400})[ =]["']?[\w.-]{1,80}=("[^"\n]+"|'[^'\n]+'|[^\s"']+)/g,
    real,
  ),
  hide(["-u", "--auth"], USER_AND_PASSWORD, real),
  hide(["-u"], LISTED_USER_AND_PASSWORD, notWords),
  hide(["-stdin", "--with-token", "sudo -s"], PIPED_PASSWORD, real),
  hide(["chpasswd"], /\becho ["']?[\w.-]{1,80}:([^\s"']{1,400})(?=["']? ?\| ?(?:sudo )?chpasswd)/g, real),
  hide(["securestring"], /ConvertTo-SecureString (?:-String )?["']([^"'\n]+)/gi, real),
  hide(["login"], /\blogin[ =]([\w.-]{12,})/g, machineMade),
  // The commands by which Redis, FTP and POP3 sign in.
  hide(["auth ", "pass "], /\b(?:AUTH(?: [a-z]{1,40})?|PASS) ([^\s/.:]{6,})(?!\S)/g, { when: isNoTestName }),
  hide(["config"], SETTING, notWords),
];
