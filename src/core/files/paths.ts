import { realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";

export type Env = Readonly<Record<string, string | undefined>>;

export interface Folders {
  /** config.yaml */
  config: string;
  /** The embedded database and the personal board. */
  data: string;
  /** The daemon's lock and socket, and the log. */
  state: string;
}

export function homeFolder(env: Env): string {
  // Not imported, since it is seldom needed and every start would load it.
  return env.HOME || env.USERPROFILE || process.getBuiltinModule("node:os").homedir();
}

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

/** A path as a person sets it. Hosts' settings files hand over `~` unexpanded. */
export function userPath(path: string, env: Env, cwd: string): string {
  const isInHome = path === "~" || path.startsWith("~/") || path.startsWith(`~${sep}`);
  return realPath(isInHome ? join(homeFolder(env), path.slice(1)) : resolve(cwd, path));
}

/** With forward slashes, and "" for the folder itself. Undefined for a path outside it. Both must be real. */
export function pathWithin(folder: string, path: string): string | undefined {
  const inner = relative(folder, path);
  return inner.split(sep)[0] === ".." || isAbsolute(inner) ? undefined : inner.split(sep).join("/");
}

/** Resolves links as far as the path exists. Paths compare only in this form: on macOS /tmp is a link. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    const parent = dirname(path);
    return parent === path ? path : join(realPath(parent), basename(path));
  }
}
