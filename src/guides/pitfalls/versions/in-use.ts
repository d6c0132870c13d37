// Finds which version of a package or runtime the project uses now. Packages are looked up in files, without
// running a package manager, because an agent may be waiting for the answer.
import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { readJsonFile } from "../../../core/files/files.ts";
import { pathWithin } from "../../../core/files/paths.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import { installedVersion, isRuntime } from "../../../fixes/capture/versions.ts";
import { readLockFile, readOrEmpty } from "./lock-cache.ts";
import { type Ecosystem, LOCK_FORMATS, normalisePackageName } from "./lock-formats.ts";
import type { VersionInUse, VersionScheme } from "./ranges.ts";

/** Lock files that have been read, by path. It saves reading one again for each name. */
type LockFiles = Map<string, ReadonlyMap<string, string>>;

const VIRTUAL_ENVS = [".venv", "venv"];
/** pip and uv make a folder such as `typing_extensions-4.9.0.dist-info` for each installed package. */
const DIST_INFO = /^(.+?)-(\d[\w.+!-]*)\.dist-info$/i;

/**
 * Returns the version for each name, or undefined where none is found. A name may start with its ecosystem,
 * as in `pypi:redis`. `runtimesSeen` has the runtime versions from a failure's output. They take precedence
 * over what is installed, because they are what really ran.
 */
export async function findVersionsInUse(
  workspace: Workspace,
  names: Iterable<string>,
  runtimesSeen: Record<string, string>,
): Promise<Map<string, VersionInUse | undefined>> {
  const versions = new Map<string, VersionInUse | undefined>();
  const lockFiles: LockFiles = new Map();
  for (const written of new Set(names)) {
    const [name = "", ecosystem] = written.split(":").reverse();
    const runtime = name.toLowerCase();
    const version =
      !ecosystem && isRuntime(runtime)
        ? findRuntimeVersion(workspace, runtime, runtimesSeen[runtime])
        : await findPackageVersion(workspace, name, ecosystem?.toLowerCase(), lockFiles);
    versions.set(written, version);
  }
  return versions;
}

/** In each folder an installed package comes first. A new worktree has none, only its lock files. */
async function findPackageVersion(
  workspace: Workspace,
  name: string,
  onlyIn: string | undefined,
  lockFiles: LockFiles,
): Promise<VersionInUse | undefined> {
  const mayBeIn = (ecosystem: Ecosystem): boolean => ecosystem === (onlyIn ?? ecosystem);
  for (const folder of searchFolders(workspace)) {
    const installed =
      (mayBeIn("npm") && findInNodeModules(folder, name)) ||
      (mayBeIn("pypi") && VIRTUAL_ENVS.map((env) => findInVirtualEnv(join(folder, env), name)).find(Boolean));
    if (installed) return installed;
    for (const format of LOCK_FORMATS.filter(({ ecosystem }) => mayBeIn(ecosystem))) {
      const path = join(folder, format.file);
      const locked = lockFiles.get(path) ?? (await readLockFile(workspace, path, format));
      lockFiles.set(path, locked);
      const version = locked.get(normalisePackageName(name));
      if (version) return { version, scheme: format.ecosystem === "pypi" ? "pep440" : "semver" };
    }
  }
  const activeEnv = workspace.caller.env.VIRTUAL_ENV;
  return activeEnv && mayBeIn("pypi") ? findInVirtualEnv(activeEnv, name) : undefined;
}

function findRuntimeVersion(workspace: Workspace, name: string, seen?: string): VersionInUse | undefined {
  const scheme: VersionScheme = name === "python" ? "pep440" : "semver";
  const ofVirtualEnv = name === "python" ? pythonOfVirtualEnv(workspace) : undefined;
  // If the output shows Python 3.11 and the virtual environment has 3.11.4, the fuller version is used.
  const agrees = ofVirtualEnv && (!seen || `${ofVirtualEnv}.`.startsWith(`${seen}.`));
  const version = agrees ? ofVirtualEnv : (seen ?? installedVersion(name, workspace.caller.env));
  return version ? { version, scheme, isPartial: /^\d+(\.\d+)?$/.test(version) } : undefined;
}

/** pyvenv.cfg has plain `key = value` lines, for which waysign has no parser. */
function pythonOfVirtualEnv(workspace: Workspace): string | undefined {
  const configs = searchFolders(workspace).flatMap((folder) =>
    VIRTUAL_ENVS.map((env) => readOrEmpty(join(folder, env, "pyvenv.cfg"))),
  );
  return /^version(?:_info)? *= *(\d+(?:\.\d+){1,2})/m.exec(configs.join("\n"))?.[1];
}

/** The working folder and its parents up to the worktree's root. A monorepo's packages can differ. */
function searchFolders({ caller, repository }: Workspace): string[] {
  const top = repository?.worktree ?? caller.cwd;
  const folders: string[] = [];
  for (let folder = caller.cwd; pathWithin(top, folder); folder = dirname(folder)) folders.push(folder);
  return [...folders, top];
}

function findInNodeModules(folder: string, name: string): VersionInUse | undefined {
  const manifest = join(folder, "node_modules", name, "package.json");
  const version = readJsonFile<{ version?: unknown } | null>(manifest)?.version;
  return typeof version === "string" ? { version, scheme: "semver" } : undefined;
}

/** Packages are in `Lib/site-packages` on Windows, and in `lib/python3.11/site-packages` elsewhere. */
function findInVirtualEnv(env: string, name: string): VersionInUse | undefined {
  const libs = ["Lib", ...namesIn(join(env, "lib")).map((python) => join("lib", python))];
  for (const entry of libs.flatMap((lib) => namesIn(join(env, lib, "site-packages")))) {
    const [, installed = "", version] = DIST_INFO.exec(entry) ?? [];
    if (version && normalisePackageName(installed) === normalisePackageName(name))
      return { version, scheme: "pep440" };
  }
  return undefined;
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}
