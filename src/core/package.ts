// The installed package: its version, and the files that it ships.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { type Migration, readMigrations } from "../../migrations/ledger.ts";
import { readJsonFile } from "./files/files.ts";

// This file is two folders below the package's root, and so is every bundle that it is built into.
const ROOT = join(import.meta.dirname, "../..");

export const CLI_PATH = join(ROOT, "dist/cli/waysign.cjs");
export const HOOK_PATH = join(ROOT, "dist/hook/waysign-hook.cjs");
export const EMPTY_DATABASE_PATH = join(ROOT, "dist/empty-database.json");
export const SAMPLE_CASES_PATH = join(ROOT, "src/guides/library/sample/cases.yaml");
export const SAMPLE_NOTES_PATH = join(ROOT, "src/guides/library/sample/notes");

let version: string | undefined;

export function packageVersion(): string {
  version ??= installedVersion();
  return version;
}

function installedVersion(): string {
  return (JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8")) as { version: string }).version;
}

export interface Build {
  version: string;
  /** Tells builds apart, since installs from git have the same version for many commits. */
  installedAtMs: number;
}

export function thisBuild(): Build {
  return {
    version: installedVersion(),
    installedAtMs: statSync(CLI_PATH, { throwIfNoEntry: false })?.mtimeMs ?? 0,
  };
}

export function isNewerBuild(build: Build, than: Build): boolean {
  // Equal versions are the usual case, and this spares the 8 ms that `localeCompare` takes to load.
  if (build.version === than.version) return build.installedAtMs > than.installedAtMs;
  return build.version.localeCompare(than.version, "en", { numeric: true }) > 0;
}

export function shippedMigrations(store: "board" | "knowledge"): Migration[] {
  const checksums =
    store === "board" ? readJsonFile<Record<string, string>>(join(ROOT, "dist/checksums.json")) : undefined;
  return readMigrations(join(ROOT, "migrations", store), checksums);
}

export function shippedPlugin(host: string): string {
  return readFileSync(join(ROOT, "dist/plugins", `${host}.mjs`), "utf8");
}

export const shippedPageFile = (name: string): string => readFileSync(join(ROOT, "dist/page", name), "utf8");

export const shippedPack = (name: string): string =>
  readFileSync(join(ROOT, "src/guides/playbooks/packs", `${name}.yaml`), "utf8");

/** The skills that `init` gives to hosts, each as its name and its Markdown. */
export function shippedSkills(): [name: string, text: string][] {
  const folder = join(ROOT, "hooks/skills");
  return readdirSync(folder).map((file) => [basename(file, ".md"), readFileSync(join(folder, file), "utf8")]);
}
