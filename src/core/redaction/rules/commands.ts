import { looksGenerated } from "../value-forms.ts";
import { hide, ifGenerated, type RedactionRule, unlessPlaceholder, unlessWords } from "./rule.ts";

/** The arguments between the program and the flag, within one command. */
const OTHER_ARGUMENTS = String.raw`(?:[^\n|;&]{0,200}? )??["']?`;
/** The flag's value: the rest of a quoted argument as in `'-pa b'`, a quoted string, or one word. */
const ARGUMENT = String.raw`((?<=["']-\w)[^"'\n]+|"[^"\n]+"|'[^'\n]+'|\S+)`;

/** A rule for the value of a flag that means a password only to certain programs, such as `mysql -p`. */
function passwordFlag(hints: string[], program: RegExp, flag: RegExp): RedactionRule {
  const pattern = () =>
    new RegExp(String.raw`\b(?:${program.source}) ${OTHER_ARGUMENTS}(?:${flag.source})${ARGUMENT}`, "g");
  return hide(hints, pattern, unlessPlaceholder);
}

/** `-u name:password`, but not a user and a group, as in `-u 1000:1000`. */
const USER_AND_PASSWORD =
  /(?<!\S)(?:-u ?|-U |--(?:proxy-)?user[ =]|--auth[ =])["']?(?![\d$]+:)[\w.@$-]{1,100}:(?!\/\/)([^\s"']+)/g;
/** MySQL's `-u name -pPASSWORD`, in a list of arguments that is printed without its program. */
const LISTED_USER_AND_PASSWORD =
  /["']-u(?:["'],\s{0,40}["'])?[\w.@-]{1,80}["'],\s{0,40}["']-p([^"'\n]{4,200})(?=["'])/g;
const PUNCTUATED = /\w[!#$%&*@]/;
/** `echo password | docker login --password-stdin` */
const PIPED_PASSWORD =
  /\becho (?:-n )?(\S{1,400})(?= ?\|[^\n|]{0,200}(?:--password-stdin|--with-token|sudo -S))/g;
/** `npm config set NAME VALUE`, and the like. */
const SETTING = /\bset \S{0,100}(?:password|secret|token|_key|_auth) +["']?([^\s"']+)/gi;

/**
 * Test runners print `PASS` too, before a test's name. So the value must look generated or have punctuation.
 */
function isNoTestName(value: string): boolean {
  return looksGenerated(value) || PUNCTUATED.test(value);
}

/** Rules for secrets on command lines, where no name such as `password` marks them. */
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
    unlessPlaceholder,
  ),
  hide(["-u", "--auth"], USER_AND_PASSWORD, unlessPlaceholder),
  hide(["-u"], LISTED_USER_AND_PASSWORD, unlessWords),
  hide(["-stdin", "--with-token", "sudo -s"], PIPED_PASSWORD, unlessPlaceholder),
  hide(
    ["chpasswd"],
    /\becho ["']?[\w.-]{1,80}:([^\s"']{1,400})(?=["']? ?\| ?(?:sudo )?chpasswd)/g,
    unlessPlaceholder,
  ),
  hide(["securestring"], /ConvertTo-SecureString (?:-String )?["']([^"'\n]+)/gi, unlessPlaceholder),
  hide(["login"], /\blogin[ =]([\w.-]{12,})/g, ifGenerated),
  // The commands by which Redis, FTP and POP3 sign in.
  hide(["auth ", "pass "], /\b(?:AUTH(?: [a-z]{1,40})?|PASS) ([^\s/.:]{6,})(?!\S)/g, { when: isNoTestName }),
  hide(["config"], SETTING, unlessWords),
];
