import { compileGlob, type Glob, matchesPath } from "../../../coord/reservations/overlap.ts";
import type { Config } from "./load.ts";

/** The compiled globs are cached, since a hook may ask about thousands of paths. */
const compiled = new WeakMap<Config, Glob[]>();

export function isIgnoredPath(config: Config, path: string): boolean {
  const globs = compiled.get(config) ?? config.settings["capture.ignore_paths"].map(globOf);
  compiled.set(config, globs);
  return matchesPath(globs, path);
}

/** As in .gitignore: a name without a slash counts at any depth, and a folder covers all below it. */
function globOf(pattern: string): Glob {
  const bare = pattern.normalize("NFC").replace(/\/$/, "");
  return compileGlob(`${bare.includes("/") ? bare.replace(/^\.?\//, "") : `**/${bare}`}/**`);
}
