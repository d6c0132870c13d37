// Shortens file paths to the part that is the same on every machine.

import { SERVICE_ACCOUNTS } from "../../core/redaction/accounts.ts";
import { HOME_MASK, USER_MASK } from "../../core/redaction/masks.ts";
import { PROJECT_FOLDER_DEPTH_MAX } from "../limits.ts";

/** Folders that hold the same files on every machine. */
const SYSTEM_PATH =
  /^\/(?:etc|dev|proc|sys|bin|sbin|lib|lib64|run|usr\/(?!src\/)\w+|var\/(?:run|log|lib))(?:\/|$)/;
/** Roots under which checkouts and scratch files live. Other paths without an extension may be URL paths. */
const MACHINE_PATH =
  /^(?:~|[A-Za-z]:|\/(?:home|Users|root|tmp|private|var|srv|mnt|opt|usr|work\w*|builds?|app|data|Volumes|nix|__w|github|runner))\//;
/**
 * The `node` of `/home/node`. Redaction keeps such names, but a failure must be the same under any account.
 */
const SERVICE_HOME = new RegExp(
  String.raw`(?<=(?<![\w.-])/(?:home|Users)/)(?:${SERVICE_ACCOUNTS.join("|")})(?![\w-]|\.\w)`,
  "g",
);
const HAS_EXTENSION = /\.\w+$/;

/** Where hosted CI and container images put a checkout, such as `/home/runner/work/shop/shop/`. */
const WELL_KNOWN_CHECKOUT =
  /^(?:(?:(?:\/home\/[^/]+|\/Users\/[^/]+|~)\/work|\/__w|D:\/a)\/([^/]+)\/\1|\/github\/workspace|\/workspaces\/[^/]+|\/usr\/src\/app|\/app)\//;
/** Folders that are found inside a project, and seldom around one. */
const PROJECT_FOLDER =
  /^(?:\.git|\.github|packages|apps|services|crates|cmd|internal|pkg|conf|configs?|tests?|spec|fixtures|dist|target|public|static|assets|templates|migrations|scripts|locales|docs|lib|bin|include|certs|keys|secrets|schemas?)$/;
/** Parents of a `src` that holds whole projects, as `~/src` and `go/src` do. */
const AROUND_PROJECTS = new Set([HOME_MASK, USER_MASK, "go"]);
/** Folders that a tool prints or omits before a file, depending on where it was started. */
const OPTIONAL_FOLDER = /^(?:\.{0,2}|src|lib|app|tests?)$/;

/**
 * What precedes the folder in "No manifest in /…/shop" and "shop v1 (/…/shop)". Such a folder is only where
 * the tool ran, and becomes `.`.
 */
const BEFORE_CHECKOUT = /(?:\bin ['"]?|\d \()$/;
const BEFORE_CHECKOUT_CHARS_MAX = 6;

const WINDOWS_PATH = /(?:\b[A-Za-z]:|[\w.>-])(?:\\{1,2}[\w.@<>~-]+)+/g;
const LOOKS_LIKE_FILE = /^[A-Za-z]:|^\.\\|\.\w{1,5}$/;
const BACKSLASHES = /\\+/g;
const FILE_URL = /\bfile:\/\/\/?(?=\/|[A-Za-z]:)/g;
const ABSOLUTE_PATH = /(?<![\w.:/>)\]}*@-])(?:~|[A-Za-z]:)?(?:\/[^\s/:'"`‘’()[\],;]+)+\/?/g;
/** A leading `./`. In quotes it stays, because `'./config'` is a file and `'config'` a package. */
const DOT_SLASH = /(?<![\w./'"])\.\/(?=[\w.@<])/g;
const FULL_STOP = /\.$/;
const SEPARATOR = /[\\/]+/;

/**
 * A file's name with its parent folder. That usually tells it from other files of the same name, and does not
 * depend on where the tool was started.
 */
export function fileName(path: string): string {
  const parts = shortenPaths(path).split(SEPARATOR);
  const name = parts.at(-1) ?? "";
  const folder = parts.at(-2) ?? "";
  return OPTIONAL_FOLDER.test(folder) ? name : `${folder}/${name}`;
}

/**
 * Cuts absolute paths down to the part that is the same in every checkout. Paths in the known checkout are
 * already relative, so this is a guess for paths from elsewhere, as in a CI log.
 */
export function shortenPaths(text: string): string {
  const slashed = text.includes("\\") ? text.replace(WINDOWS_PATH, withSlashes) : text;
  if (!slashed.includes("/")) return slashed;
  return slashed
    .replace(FILE_URL, "")
    .replace(SERVICE_HOME, USER_MASK)
    .replace(ABSOLUTE_PATH, shorten)
    .replace(DOT_SLASH, "");
}

/** Converts backslashes only in what looks like a file, since they may also be escapes or PHP namespaces. */
function withSlashes(path: string): string {
  return LOOKS_LIKE_FILE.test(path) ? path.replace(BACKSLASHES, "/") : path;
}

function shorten(match: string, offset: number, text: string): string {
  const path = match.replace(FULL_STOP, "");
  if (SYSTEM_PATH.test(path) || !(MACHINE_PATH.test(path) || HAS_EXTENSION.test(path))) return match;
  if (WELL_KNOWN_CHECKOUT.test(match)) return match.replace(WELL_KNOWN_CHECKOUT, "");

  const before = text.slice(Math.max(0, offset - BEFORE_CHECKOUT_CHARS_MAX), offset);
  const isCheckout = !HAS_EXTENSION.test(path) && BEFORE_CHECKOUT.test(before);
  const parts = path.split("/").filter(Boolean);
  const shortened = insideProject(parts) ?? (isCheckout ? "." : nameOf(parts));
  return shortened + match.slice(path.length);
}

/** The path from its first folder that is typical of a project, such as `src` or `packages`. */
function insideProject(parts: string[]): string | undefined {
  const start = parts.findIndex((part, index) => {
    const depth = parts.length - 1 - index;
    if (part === "node_modules") return true;
    if (part === "src") return depth === 1 || (index > 1 && !AROUND_PROJECTS.has(parts[index - 1] ?? ""));
    return depth <= PROJECT_FOLDER_DEPTH_MAX && PROJECT_FOLDER.test(part);
  });
  return start < 0 ? undefined : parts.slice(start).join("/");
}

/** File names such as `index.ts`, which say nothing without their folder. */
const GENERIC_FILE_NAME = /^(?:index|__init__|mod|page|route|layout)\.(?:[cm]?[jt]sx?|py|rs)$/;

function nameOf(parts: string[]): string {
  return parts.slice(GENERIC_FILE_NAME.test(parts.at(-1) ?? "") ? -2 : -1).join("/");
}
