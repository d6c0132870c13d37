import { anyScript } from "../../text/any-script.ts";
import { isServiceAccount } from "../accounts.ts";
import { EMAIL_MASK, USER_MASK } from "../masks.ts";
import { hide, onlyWith } from "./rule.ts";

/** Not the user of a git remote, a password before its host, a version, a scaled image or a unit of systemd. */
const EMAIL_ADDRESS = anyScript(
  String.raw`(?<![\p{L}\p{N}_.%+-])(?!git@)[\p{L}\p{N}_.%+-]{1,64}(?:@|%40)(?<!:\/\/[^\s/:]{0,100}:\S{1,100})(?!\dx\.)(?:[\p{L}\p{N}-]{1,63}\.){1,8}(?!(?:service|socket|timer|js|ts|json|tgz|patch)\b)[A-Za-z]{2,24}\b(?!\.\d)`,
  "gu",
);

/** Most texts have an `@` only in the names of packages. */
const DOMAIN = /(?:@|%40)[^\s/@]{1,520}\.[A-Za-z]{2}/;

/** At the start of a path, or behind a drive, a mount point or a flag. Not in `src/home/` or `GET /home/`. */
const HOME_FOLDER =
  /(?:(?<![\w.@)\]-]|(?:GET|POST|PUT|DELETE) )|(?<=\s-[A-Za-z]|\\n|\/(?:var|usr|export|Data|mnt|host_mnt|[a-z])))\/(?:home|Users)\/(?!Shared\b)([^\s/\\:;,"'`<>()[\]{}$*|]*[^\s/\\:;,"'`<>()[\]{}$*|.])/g;
/** A Windows name may hold spaces, if the path goes on. */
const WINDOWS_HOME_FOLDER =
  /[A-Z]:[\\/]{1,4}Users[\\/]{1,4}(?!Public\b)((?:[^\s\\/:"'<>]+ ){1,2}[^\s\\/:"'<>]+(?=[\\/])|[^\s\\/:;,"'<>()%]+)/gi;

const person = { mask: USER_MASK, when: (name: string) => !isServiceAccount(name) };

export const PERSONAL = [
  onlyWith(DOMAIN, hide(["@", "%40"], EMAIL_ADDRESS, { mask: EMAIL_MASK })),
  hide(["/home/", "/users/"], HOME_FOLDER, person),
  hide(["users\\", ":/users/"], WINDOWS_HOME_FOLDER, person),
  hide(["-users-", "-home-"], /(?<![\w-])-(?:Users|home)-([\w.]+)(?=-)/g, person),
  hide(["~"], /(?<![^\s"'=])~([a-z][\w.-]*)(?=\/)/g, person),
  hide(["pytest-of-"], /pytest-of-([\w.-]+)/g, { mask: USER_MASK }),
];
