// The lock files that waysign understands, and how to get package versions out of each one's text.
// This can run in a hook, so the YAML and TOML parsers are loaded only when such a file has to be parsed.
import { objectOf } from "../../../../hooks/shared/payload.ts";

export type Ecosystem = "npm" | "pypi" | "cargo" | "go";

/** A name and a version as the file has them. Nothing has checked yet that they are strings. */
type LockedPackage = [name: unknown, version: unknown];

export interface LockFormat {
  file: string;
  ecosystem: Ecosystem;
  /** May throw if the file is damaged. */
  parse(text: string): LockedPackage[] | Promise<LockedPackage[]>;
}

// These three formats are line-based, and waysign has no parser for them. Each regex captures a name and a
// version.
/** Yarn 1: `vite@^5:` followed by `version "5.1.0"`. It resembles YAML, but is not YAML. */
const YARN_1_ENTRY = /^"?(@?[^@\s"]+)@.*\s+version "?([^"\s]+)/gm;
/** requirements.txt: `Django[argon2]==4.2.7`. Only `==` says which version is used. */
const PINNED_REQUIREMENT = /^([\w.-]+)(?:\[.*\])? *== *(\S+)/gm;
/** go.mod: `require example.com/a v1.2.3`, or the same indented within `require ( … )`. */
const GO_REQUIREMENT = /^(?:require)?[ \t]+(\S+) v(\S+)/gm;

const PNPM_DEPENDENCY_GROUPS = ["dependencies", "devDependencies", "optionalDependencies"];

/** If several of these files in one folder have a package, the first one counts. */
export const LOCK_FORMATS: readonly LockFormat[] = [
  { file: "package-lock.json", ecosystem: "npm", parse: parseNpmLock },
  { file: "pnpm-lock.yaml", ecosystem: "npm", parse: parsePnpmLock },
  { file: "yarn.lock", ecosystem: "npm", parse: parseYarnLock },
  { file: "uv.lock", ecosystem: "pypi", parse: parseTomlLock },
  { file: "poetry.lock", ecosystem: "pypi", parse: parseTomlLock },
  { file: "pdm.lock", ecosystem: "pypi", parse: parseTomlLock },
  { file: "requirements.txt", ecosystem: "pypi", parse: (text) => matchPackages(text, PINNED_REQUIREMENT) },
  { file: "Cargo.lock", ecosystem: "cargo", parse: parseTomlLock },
  { file: "go.mod", ecosystem: "go", parse: (text) => matchPackages(text, GO_REQUIREMENT) },
];

/** Python and Cargo treat `-` and `_` in a name alike, and Python also `.` and letter case. */
export const normalisePackageName = (name: string): string => name.toLowerCase().replace(/[-_.]+/g, "-");

/** Versions by normalised name. A damaged file, such as one with a merge conflict, has none. */
export async function parseLockFile(format: LockFormat, text: string): Promise<Map<string, string>> {
  const versions = new Map<string, string>();
  try {
    for (const [name, written] of await format.parse(text)) {
      if (typeof name !== "string" || typeof written !== "string") continue;
      // This drops pnpm's peers from `2.5.0(react@18.0.0)`, and skips `link:../ui`, which is no version.
      const version = /^\d[\w.+!-]*/.exec(written)?.[0];
      const key = normalisePackageName(name);
      if (version && !versions.has(key)) versions.set(key, version);
    }
  } catch {
    // The versions stay unknown, which a match reports. A recall must not fail because of a lock file.
  }
  return versions;
}

/** Only top-level packages count: `node_modules/a/node_modules/b` is the copy of b that a uses. */
function parseNpmLock(text: string): LockedPackage[] {
  return Object.entries(objectOf(objectOf(JSON.parse(text)).packages)).map(([path, entry]) => [
    /^node_modules\/((?:@[^/]+\/)?[^/]+)$/.exec(path)?.[1],
    objectOf(entry).version,
  ]);
}

/**
 * Returns the direct dependencies of every project in the workspace. They are under `importers`, or in
 * lockfile version 6 of a single project at the top level.
 */
async function parsePnpmLock(text: string): Promise<LockedPackage[]> {
  // `packages` and `snapshots` list the indirect dependencies. They are nearly all of the file, and parsing
  // them would take most of a second, so those two top-level blocks are cut out first.
  const blocks = text.split(/^(?=\S)/m).filter((block) => !/^(packages|snapshots):/.test(block));
  const documents = await parseYaml(blocks.join(""));
  const projects = documents.flatMap((root) => [root, ...Object.values(objectOf(objectOf(root).importers))]);
  return projects
    .flatMap((project) => PNPM_DEPENDENCY_GROUPS.map((group) => objectOf(objectOf(project)[group])))
    .flatMap((group) => Object.entries(group))
    .map(([name, entry]) => [name, objectOf(entry).version]);
}

/** Yarn 2 and later write YAML, with a `__metadata` entry and keys such as `@a/b@npm:^2, @a/b@npm:^2.1`. */
async function parseYarnLock(text: string): Promise<LockedPackage[]> {
  if (!/^__metadata:/m.test(text)) return matchPackages(text, YARN_1_ENTRY);
  // Parsing a whole file of 1 MB takes most of a second, so each entry is first cut down to its `version`.
  const [root] = await parseYaml(text.replace(/^ (?! version:).*\r?\n?/gm, ""));
  return Object.entries(objectOf(root)).map(([key, entry]) => [
    /^(@?[^@]+)@/.exec(key)?.[1],
    objectOf(entry).version,
  ]);
}

/** uv, Poetry, PDM and Cargo all write a `[[package]]` table with a `name` and a `version`. */
async function parseTomlLock(text: string): Promise<LockedPackage[]> {
  const { parse } = await import("smol-toml");
  const packages = parse(text).package;
  return Array.isArray(packages) ? packages.map(objectOf).map(({ name, version }) => [name, version]) : [];
}

async function parseYaml(text: string): Promise<unknown[]> {
  return (await import("./parse-yaml.ts")).parseYamlDocuments(text);
}

function matchPackages(text: string, pattern: RegExp): LockedPackage[] {
  return [...text.matchAll(pattern)].map(([, name, version]) => [name, version]);
}
