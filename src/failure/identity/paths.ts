import { PROJECT_FOLDER_DEPTH_MAX } from "../limits.ts";

/** Folders that hold the same files on every machine. */
const SYSTEM_PATH =
  /^\/(?:etc|dev|proc|sys|bin|sbin|lib|lib64|run|usr\/(?!src\/)\w+|var\/(?:run|log|lib))(?:\/|$)/;
/** Where checkouts and scratch files live. Other paths without an extension may be routes of a service. */
const MACHINE_PATH =
  /^(?:~|[A-Za-z]:|\/(?:home|Users|root|tmp|private|var|srv|mnt|opt|usr|work\w*|builds?|app|data|Volumes|nix|__w|github|runner))\//;
const HAS_EXTENSION = /\.\w+$/;

/** Folders that are found inside a project, and seldom around one. */
const PROJECT_FOLDER =
  /^(?:\.git|\.github|node_modules|packages|apps|services|crates|cmd|internal|pkg|config|configs|tests?|spec|fixtures|dist|target|public|assets|templates|migrations|scripts|locales|docs|lib|bin)$/;
/** Names that say nothing without their folder. */
const STOCK_NAME = /^(?:index|__init__|mod|page|route|layout)\.\w+$/;

/** "No manifest in /…/shop" and "shop v1 (/…/shop)" name where a tool ran, which is no part of the cause. */
const BEFORE_CHECKOUT = /(?:\bin ['"]?|\d \()$/;

const WINDOWS_PATH = /(?:\b[A-Za-z]:|[\w.>-])(?:\\{1,2}[\w.@<>~-]+)+/g;
const LOOKS_LIKE_FILE = /^[A-Za-z]:|\.\w{1,5}$/;
const BACKSLASHES = /\\+/g;
const FILE_URL = /\bfile:\/\/\/?(?=\/|[A-Za-z]:)/g;
const ABSOLUTE_PATH = /(?<![\w.:/>)\]}*@-])(?:~|[A-Za-z]:)?(?:\/[^\s/:'"`‘’()[\],;]+)+\/?/g;
/** In quotes it stays: `'./config'` is a file, and `'config'` a package. */
const DOT_SLASH = /(?<![\w./'"])\.\/(?=[\w.@<])/g;
const FULL_STOP = /\.$/;
const SEPARATOR = /[\\/]+/;

/** The name by which a file is the same in every checkout. */
export function fileName(path: string): string {
  const parts = path.split(SEPARATOR).filter((part) => part !== ".");
  const name = parts.at(-1) ?? "";
  const folder = parts.at(-2);
  return STOCK_NAME.test(name) && folder && folder !== "src" ? `${folder}/${name}` : name;
}

/**
 * Cuts absolute paths down to the part that is the same in every checkout. It goes by the path alone,
 * because the same text may be seen again where nobody knows the folder that it was made in.
 */
export function shortenPaths(text: string): string {
  const slashed = text.includes("\\") ? text.replace(WINDOWS_PATH, withSlashes) : text;
  if (!slashed.includes("/")) return slashed;
  return slashed.replace(FILE_URL, "").replace(ABSOLUTE_PATH, shorten).replace(DOT_SLASH, "");
}

function withSlashes(path: string): string {
  return LOOKS_LIKE_FILE.test(path) ? path.replace(BACKSLASHES, "/") : path;
}

function shorten(match: string, offset: number, text: string): string {
  const path = match.replace(FULL_STOP, "");
  if (SYSTEM_PATH.test(path) || !(MACHINE_PATH.test(path) || HAS_EXTENSION.test(path))) return match;
  const parts = path
    .split("/")
    .filter(Boolean)
    .slice(-PROJECT_FOLDER_DEPTH_MAX - 1);
  const anchor = parts.findIndex(
    (part, index) => PROJECT_FOLDER.test(part) || (part === "src" && index === parts.length - 2),
  );
  const fullStop = match.slice(path.length);
  if (anchor >= 0) return parts.slice(anchor).join("/") + fullStop;
  const isCheckout =
    !HAS_EXTENSION.test(path) && BEFORE_CHECKOUT.test(text.slice(Math.max(0, offset - 6), offset));
  return (isCheckout ? "." : fileName(parts.join("/"))) + fullStop;
}
