import { anyScript } from "../../text/any-script.ts";
import { isServiceAccount } from "../accounts.ts";
import { EMAIL_MASK, USER_MASK } from "../masks.ts";
import { hide, onlyWith } from "./rule.ts";

/**
 * An e-mail address, but not `git@github.com`, a URL's `password@host`, `pkg@1.2.3`, `logo@2x.png` or
 * systemd's `getty@tty1.service`.
 */
const EMAIL_ADDRESS = anyScript(
  String.raw`(?<![\p{L}\p{N}_.%+-])(?!git@)[\p{L}\p{N}_.%+-]{1,64}(?:@|%40)(?<!:\/\/[^\s/:]{0,100}:\S{1,100})(?!\dx\.)(?:[\p{L}\p{N}-]{1,63}\.){1,8}(?!(?:service|socket|timer|js|ts|json|tgz|patch)\b)[A-Za-z]{2,24}\b(?!\.\d)`,
  "gu",
);

/** A quick test for a domain after an `@`. Most texts have an `@` only in the names of packages. */
const DOMAIN = /(?:@|%40)[^\s/@]{1,520}\.[A-Za-z]{2}/;

/**
 * The name in `/home/name` or `/Users/name`, at the start of a path or after a drive, a mount point or a
 * flag. It does not match `src/home/x` or `GET /home/x`.
 */
const HOME_FOLDER =
  /(?:(?<![\w.@)\]-]|(?:GET|POST|PUT|DELETE) )|(?<=\s-[A-Za-z]|\\n|\/(?:var|usr|export|Data|mnt|host_mnt|[a-z])))\/(?:home|Users)\/(?!Shared\b)([^\s/\\:;,"'`<>()[\]{}$*|]*[^\s/\\:;,"'`<>()[\]{}$*|.])/g;
/** The name in `C:\Users\name`. It may hold spaces if the path continues after it. */
const WINDOWS_HOME_FOLDER =
  /[A-Z]:[\\/]{1,4}Users[\\/]{1,4}(?!Public\b)((?:[^\s\\/:"'<>]+ ){1,2}[^\s\\/:"'<>]+(?=[\\/])|[^\s\\/:;,"'<>()%]+)/gi;

const person = { mask: USER_MASK, when: (name: string) => !isServiceAccount(name) };

/** Rules for e-mail addresses and for user names in paths. */
export const PERSONAL = [
  onlyWith(DOMAIN, hide(["@", "%40"], EMAIL_ADDRESS, { mask: EMAIL_MASK })),
  hide(["/home/", "/users/"], HOME_FOLDER, person),
  hide(["users\\", ":/users/"], WINDOWS_HOME_FOLDER, person),
  // A path that was flattened into a folder's name: `-Users-name-code-shop`.
  hide(["-users-", "-home-"], /(?<![\w-])-(?:Users|home)-([\w.]+)(?=-)/g, person),
  // `~name/`
  hide(["~"], /(?<![^\s"'=])~([a-z][\w.-]*)(?=\/)/g, person),
  hide(["pytest-of-"], /pytest-of-([\w.-]+)/g, { mask: USER_MASK }),
];
