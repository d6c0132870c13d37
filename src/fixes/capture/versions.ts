// Finds the versions of the tools behind a failure. They are read from the output and from installed files,
// since running `node --version` and the like would keep the agent waiting.
import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { readJsonFile } from "../../core/files/files.ts";
import { type Env, realPath } from "../../core/files/paths.ts";
import { findOnPath } from "../../core/system/program.ts";
import { parseCommand } from "../../fingerprint/classification/shell.ts";

export interface VersionSources {
  command?: string;
  output: string;
  cwd: string;
  env: Env;
}

const RUNTIMES: [runtime: string, programs: RegExp][] = [
  ["node", /^(node|npm|pnpm|yarn|tsc|tsx|vite|vitest|jest|eslint|mocha|next)$/],
  ["python", /^(python[\d.]*|pytest|pip3?|mypy|uv|poetry)$/],
  ["go", /^go$/],
  ["java", /^(javac?|mvnw?|gradlew?)$/],
  ["ruby", /^(ruby|bundle|rake|rails|rspec)$/],
];

/**
 * Versions that the output itself states. These come first, since the hook's PATH may differ from the
 * command's.
 */
const IN_OUTPUT: Record<string, RegExp> = {
  node: /^Node\.js v(\d+\.\d+\.\d+)/m,
  python: /\/python(\d\.\d+)\/|-- Python (\d\.[\d.]+),/,
  ruby: /\/ruby\/(?:gems\/)?(\d\.\d+)\.\d+\//,
};

/** For each runtime, a file that states its version, relative to the folder above its `bin`. */
const IN_INSTALLATION: Record<string, [file: string, version: RegExp]> = {
  node: ["include/node/node_version.h", /NODE_MAJOR_VERSION (\d+)/],
  go: ["VERSION", /^go([\d.]+)/],
  java: ["release", /JAVA_VERSION="(?:1\.)?([\d.]+)/],
};

const OUTPUT_END_CHARS = 20_000;
const PROGRAMS_MAX = 5;
const VERSION = /^\d[\w.+-]{0,40}$/;

export function versionsOf({ command = "", output, cwd, env }: VersionSources): Record<string, string> {
  const programs = [...new Set(parseCommand(command).map(({ program }) => program))].slice(0, PROGRAMS_MAX);
  const packages = programs.map((program) => [program, packageVersion(program, cwd)]);
  const runtimes = RUNTIMES.map(([runtime, itsPrograms]) => {
    const stated = IN_OUTPUT[runtime]?.exec(output.slice(-OUTPUT_END_CHARS))?.slice(1).find(Boolean);
    const isInvolved = programs.some((program) => itsPrograms.test(program));
    return [runtime, stated ?? (isInvolved ? installedVersion(runtime, env) : undefined)];
  });
  return Object.fromEntries([...packages, ...runtimes].filter(([, version]) => VERSION.test(version ?? "")));
}

/**
 * The version of the npm package that provides this program, from the nearest `node_modules/.bin` that has
 * it.
 */
function packageVersion(program: string, folder: string): string | undefined {
  const link = join(folder, "node_modules/.bin", program);
  if (!existsSync(link))
    return dirname(folder) === folder ? undefined : packageVersion(program, dirname(folder));
  const owner = /^.*\/node_modules\/(?:@[^/]+\/)?[^/.][^/]*/.exec(realPath(link))?.[0];
  return readJsonFile<{ version?: string } | null>(
    join(owner ?? join(folder, "node_modules", program), "package.json"),
  )?.version;
}

export const isRuntime = (name: string): boolean => RUNTIMES.some(([runtime]) => runtime === name);

export function installedVersion(runtime: string, env: Env): string | undefined {
  const found = findOnPath(runtime, env) ?? findOnPath(`${runtime}3`, env);
  if (!found) return undefined;
  const program = realPath(found);
  if (program === process.execPath) return process.versions.node;
  const [file, version] = IN_INSTALLATION[runtime] ?? [];
  const path = file && join(dirname(program), "..", file);
  return path && existsSync(path)
    ? version?.exec(readFileSync(path, "utf8"))?.[1]
    : /\d+\.\d+/.exec(basename(program))?.[0];
}
