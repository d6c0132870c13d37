import { realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";

export type Env = Readonly<Record<string, string | undefined>>;

export interface Folders {
  /** Holds config.yaml and secrets.env. */
  config: string;
  /** Holds the embedded database, caches, and the board that is used outside any repository. */
  data: string;
  /** Holds the daemon's lock and socket, and the log. */
  state: string;
}

export function homeFolder(env: Env): string {
  // node:os is loaded only here, since it is seldom needed and would slow every start.
  return env.HOME || env.USERPROFILE || process.getBuiltinModule("node:os").homedir();
}

/**
 * Where waysign keeps a user's files: all in WAYSIGN_HOME if that is set, and otherwise where the platform
 * expects them.
 */
export function waysignFolders(env: Env, cwd: string, platform: NodeJS.Platform = process.platform): Folders {
  const all = (folder: string): Folders => ({ config: folder, data: folder, state: folder });
  const home = homeFolder(env);
  if (env.WAYSIGN_HOME) return all(userPath(env.WAYSIGN_HOME, env, cwd));
  if (platform === "darwin") return all(join(home, "Library/Application Support/waysign"));
  if (platform === "win32") return all(join(env.LOCALAPPDATA || join(home, "AppData/Local"), "waysign"));

  const xdg = (folder: string | undefined, fallback: string): string =>
    join(folder && isAbsolute(folder) ? folder : join(home, fallback), "waysign");
  return {
    config: xdg(env.XDG_CONFIG_HOME, ".config"),
    data: xdg(env.XDG_DATA_HOME, ".local/share"),
    state: xdg(env.XDG_STATE_HOME, ".local/state"),
  };
}

/**
 * Resolves a path that a person has written in a setting or a variable. `~` is expanded here, since no shell
 * has seen it.
 */
export function userPath(path: string, env: Env, cwd: string): string {
  const isInHome = path === "~" || path.startsWith("~/") || path.startsWith(`~${sep}`);
  return realPath(isInHome ? join(homeFolder(env), path.slice(1)) : resolve(cwd, path));
}

/**
 * `path` relative to `folder`, with forward slashes: "" for the folder itself, and undefined for a path
 * outside it. Both must come from `realPath`.
 */
export function pathWithin(folder: string, path: string): string | undefined {
  const inner = relative(folder, path);
  return inner.split(sep)[0] === ".." || isAbsolute(inner) ? undefined : inner.split(sep).join("/");
}

/**
 * Resolves symbolic links, as far as the path exists. Only such paths can be compared: on macOS even /tmp is
 * a link.
 */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    const parent = dirname(path);
    return parent === path ? path : join(realPath(parent), basename(path));
  }
}
