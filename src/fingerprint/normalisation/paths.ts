import { SERVICE_ACCOUNTS } from "../../core/redaction/accounts.ts";
import { HOME_MASK, USER_MASK } from "../../core/redaction/masks.ts";
import { PROJECT_FOLDER_DEPTH_MAX } from "../limits.ts";

/** Folders that hold the same files on every machine. */
const SYSTEM_PATH =
  /^\/(?:etc|dev|proc|sys|bin|sbin|lib|lib64|run|usr\/(?!src\/)\w+|var\/(?:run|log|lib))(?:\/|$)/;
/** Where checkouts and scratch files live. Other paths without an extension may be routes of a service. */
const MACHINE_PATH =
  /^(?:~|[A-Za-z]:|\/(?:home|Users|root|tmp|private|var|srv|mnt|opt|usr|work\w*|builds?|app|data|Volumes|nix|__w|github|runner))\//;
/** Redaction leaves these names, but a failure is the same under any account. */
const SERVICE_HOME = new RegExp(
  String.raw`(?<=(?<![\w.-])/(?:home|Users)/)(?:${SERVICE_ACCOUNTS})(?![\w-]|\.\w)`,
  "g",
);
const HAS_EXTENSION = /\.\w+$/;

/** Where hosted CI and images put a checkout. */
const STOCK_CHECKOUT =
  /^(?:(?:(?:\/home\/[^/]+|\/Users\/[^/]+|~)\/work|\/__w|D:\/a)\/([^/]+)\/\1|\/github\/workspace|\/workspaces\/[^/]+|\/usr\/src\/app|\/app)\//;
/** Folders that are found inside a project, and seldom around one. */
const PROJECT_FOLDER =
  /^(?:\.git|\.github|packages|apps|services|crates|cmd|internal|pkg|conf|configs?|tests?|spec|fixtures|dist|target|public|static|assets|templates|migrations|scripts|locales|docs|lib|bin|include|certs|keys|secrets|schemas?)$/;
/** A `src` in one of these holds whole projects. */
const AROUND_PROJECTS = new Set([HOME_MASK, USER_MASK, "go"]);
/** A tool names a file with or without these, depending on where it was started. */
const STOCK_FOLDER = /^(?:\.{0,2}|src|lib|app|tests?)$/;

/** "No manifest in /…/shop" and "shop v1 (/…/shop)" name where a tool ran, which is no part of the cause. */
const BEFORE_CHECKOUT = /(?:\bin ['"]?|\d \()$/;
const BEFORE_CHECKOUT_CHARS_MAX = 6;

const WINDOWS_PATH = /(?:\b[A-Za-z]:|[\w.>-])(?:\\{1,2}[\w.@<>~-]+)+/g;
const LOOKS_LIKE_FILE = /^[A-Za-z]:|^\.\\|\.\w{1,5}$/;
const BACKSLASHES = /\\+/g;
const FILE_URL = /\bfile:\/\/\/?(?=\/|[A-Za-z]:)/g;
const ABSOLUTE_PATH = /(?<![\w.:/>)\]}*@-])(?:~|[A-Za-z]:)?(?:\/[^\s/:'"`‘’()[\],;]+)+\/?/g;
/** In quotes it stays: `'./config'` is a file, and `'config'` a package. */
const DOT_SLASH = /(?<![\w./'"])\.\/(?=[\w.@<])/g;
const FULL_STOP = /\.$/;
const SEPARATOR = /[\\/]+/;

/** A file with its own folder: enough to tell it from its namesakes, wherever the tool was started. */
export function fileName(path: string): string {
  const parts = shortenPaths(path).split(SEPARATOR);
  const name = parts.at(-1) ?? "";
  const folder = parts.at(-2) ?? "";
  return STOCK_FOLDER.test(folder) ? name : `${folder}/${name}`;
}

/**
 * Cuts absolute paths down to the part that is the same in every checkout. Paths in a checkout that is
 * known are relative by now, so this is a guess for those from elsewhere, as in a log of CI.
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

function withSlashes(path: string): string {
  return LOOKS_LIKE_FILE.test(path) ? path.replace(BACKSLASHES, "/") : path;
}

function shorten(match: string, offset: number, text: string): string {
  const path = match.replace(FULL_STOP, "");
  if (SYSTEM_PATH.test(path) || !(MACHINE_PATH.test(path) || HAS_EXTENSION.test(path))) return match;
  if (STOCK_CHECKOUT.test(match)) return match.replace(STOCK_CHECKOUT, "");

  const before = text.slice(Math.max(0, offset - BEFORE_CHECKOUT_CHARS_MAX), offset);
  const isCheckout = !HAS_EXTENSION.test(path) && BEFORE_CHECKOUT.test(before);
  const parts = path.split("/").filter(Boolean);
  const shortened = insideProject(parts) ?? (isCheckout ? "." : nameOf(parts));
  return shortened + match.slice(path.length);
}

/** The path from the outermost folder that can only be inside a project. */
function insideProject(parts: string[]): string | undefined {
  const start = parts.findIndex((part, index) => {
    const depth = parts.length - 1 - index;
    if (part === "node_modules") return true;
    if (part === "src") return depth === 1 || (index > 1 && !AROUND_PROJECTS.has(parts[index - 1] ?? ""));
    return depth <= PROJECT_FOLDER_DEPTH_MAX && PROJECT_FOLDER.test(part);
  });
  return start < 0 ? undefined : parts.slice(start).join("/");
}

/** Names that say nothing without their folder. */
const STOCK_NAME = /^(?:index|__init__|mod|page|route|layout)\.(?:[cm]?[jt]sx?|py|rs)$/;

function nameOf(parts: string[]): string {
  return parts.slice(STOCK_NAME.test(parts.at(-1) ?? "") ? -2 : -1).join("/");
}
