// The version that a project uses now. It is read from files, since an agent may be waiting.
import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { readJsonFile } from "../../../core/files/files.ts";
import { pathWithin } from "../../../core/files/paths.ts";
import { readProjectFile } from "../../../core/workspace/project-files.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import { installedVersion, isRuntime } from "../../../fixes/capture/versions.ts";
import { LOCK_FILE_BYTES_MAX } from "../limits.ts";
import type { InUse, Scheme } from "./ranges.ts";

interface Source {
  ecosystem: "npm" | "pypi" | "cargo" | "go";
  find(folder: string, name: string): string | undefined;
}

const ENVIRONMENTS = [".venv", "venv"];
const VERSION = String.raw`(\d[\w.+!-]*)`;

/** Python takes -, _ and . for the same, in any letter case. Names hold no other special character. */
const patternOf = (name: string): string => name.replace(/[-_.]+/g, "[-_.]+");

const inFile =
  (file: string, pattern: (name: string) => string): Source["find"] =>
  (folder, name) =>
    new RegExp(pattern(patternOf(name)), "im").exec(textOf(join(folder, file)))?.[1];

const inTomlLock = (file: string) =>
  inFile(file, (name) => String.raw`^name = "${name}"\s+version = "${VERSION}"`);

/** What is installed comes before what is locked, which is all that a new worktree has. */
const SOURCES: Source[] = [
  {
    ecosystem: "npm",
    find: (folder, name) =>
      readJsonFile<{ version?: string }>(join(folder, "node_modules", name, "package.json"))?.version,
  },
  {
    ecosystem: "pypi",
    find: (folder, name) => ENVIRONMENTS.map((one) => inEnvironment(join(folder, one), name)).find(Boolean),
  },
  {
    ecosystem: "npm",
    find: inFile(
      "package-lock.json",
      (name) => String.raw`"node_modules/${name}": \{\s+"version": "${VERSION}"`,
    ),
  },
  {
    ecosystem: "npm",
    find: inFile(
      "pnpm-lock.yaml",
      (name) => String.raw`^ +'?${name}'?:\s+specifier: .*\s+version: ${VERSION}`,
    ),
  },
  {
    ecosystem: "npm",
    find: inFile("yarn.lock", (name) => String.raw`^"?${name}@.*\s+version:? "?${VERSION}`),
  },
  ...["uv.lock", "poetry.lock", "pdm.lock"].map(
    (file): Source => ({ ecosystem: "pypi", find: inTomlLock(file) }),
  ),
  {
    ecosystem: "pypi",
    find: inFile("requirements.txt", (name) => String.raw`^${name}(?:\[.*\])? *== *${VERSION}`),
  },
  { ecosystem: "cargo", find: inTomlLock("Cargo.lock") },
  { ecosystem: "go", find: inFile("go.mod", (name) => String.raw`^(?:require)?[ \t]+${name} v${VERSION}`) },
];

/** `seen` are the versions that a failure showed, which are what really ran. */
export function versionInUse(
  workspace: Workspace,
  written: string,
  seen: Record<string, string>,
): InUse | undefined {
  const [name = "", ecosystem] = written.split(":").reverse();
  const folders = foldersAround(workspace);
  const runtime = name.toLowerCase();
  if (!ecosystem && isRuntime(runtime)) return runtimeInUse(workspace, folders, runtime, seen[runtime]);
  const sources = SOURCES.filter(
    (source) => source.ecosystem === (ecosystem?.toLowerCase() ?? source.ecosystem),
  );
  for (const folder of folders) {
    for (const source of sources) {
      const version = source.find(folder, name);
      if (typeof version === "string")
        return { version, scheme: source.ecosystem === "pypi" ? "pep440" : "semver" };
    }
  }
  const active = workspace.caller.env.VIRTUAL_ENV;
  const version = active && (ecosystem ?? "pypi") === "pypi" ? inEnvironment(active, name) : undefined;
  return version ? { version, scheme: "pep440" } : undefined;
}

function runtimeInUse(
  { caller }: Workspace,
  folders: readonly string[],
  name: string,
  seen?: string,
): InUse | undefined {
  const scheme: Scheme = name === "python" ? "pep440" : "semver";
  const settings = folders.flatMap((folder) => ENVIRONMENTS.map((one) => join(folder, one, "pyvenv.cfg")));
  const ofEnvironment =
    name === "python"
      ? /^version(?:_info)? *= *(\d+(?:\.\d+){1,2})/m.exec(settings.map(textOf).join("\n"))?.[1]
      : undefined;
  const isSeenThere = ofEnvironment && (!seen || `${ofEnvironment}.`.startsWith(`${seen}.`));
  const version = isSeenThere ? ofEnvironment : (seen ?? installedVersion(name, caller.env));
  return version ? { version, scheme, isPartial: /^\d+(\.\d+)?$/.test(version) } : undefined;
}

/** From the working folder up to the top of the worktree, since a package of a monorepo has its own. */
function foldersAround({ caller, repository }: Workspace): string[] {
  const top = repository?.worktree ?? caller.cwd;
  const folders: string[] = [];
  for (let folder = caller.cwd; pathWithin(top, folder); folder = dirname(folder)) folders.push(folder);
  return [...folders, top];
}

function inEnvironment(environment: string, name: string): string | undefined {
  const places = ["Lib", ...namesIn(join(environment, "lib")).map((python) => join("lib", python))];
  const installed = places.flatMap((place) => namesIn(join(environment, place, "site-packages")));
  return new RegExp(String.raw`^${patternOf(name)}-${VERSION}\.dist-info$`, "im").exec(
    installed.join("\n"),
  )?.[1];
}

function textOf(path: string): string {
  try {
    return readProjectFile(path, LOCK_FILE_BYTES_MAX) ?? "";
  } catch {
    return "";
  }
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}
