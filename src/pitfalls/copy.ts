// The board's compiled copy. Each look compares the files' stamps, and compiles only what has changed.
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Board } from "../../coord/board.ts";
import { ifWritable } from "../../coord/fault.ts";
import { messageOf } from "../base/errors.ts";
import { derivedId } from "../base/hash.ts";
import { FILE_TIME_GRAIN_MS } from "../base/limits.ts";
import { packageVersion } from "../base/package.ts";
import type { Progress } from "../base/progress.ts";
import { RULES_VERSION } from "../failure/limits.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type Folder, filesOf, foldersOf, shownPath } from "./folders.ts";
import type { Compiled, Pitfall } from "./pitfall.ts";
import { idFromName, readPitfallText } from "./read-file.ts";

export interface Look {
  /** Only those whose symptom has one of these. */
  fingerprints?: readonly string[];
  warn?(message: string): void;
  progress?: Progress;
}

interface Entry {
  name: string;
  stamp: string;
  hash: string;
  fingerprints: string;
  /** Until it is on the board. */
  compiled?: string;
}

export async function readPitfalls(workspace: Workspace, look: Look = {}): Promise<Pitfall[]> {
  const { fingerprints: wanted, warn = () => {} } = look;
  const pitfalls: Pitfall[] = [];
  for (const folder of foldersOf(workspace)) {
    const entries = await refreshed(workspace, folder, { ...look, warn });
    for (const entry of entries.filter(
      ({ fingerprints }) => wanted?.some((one) => fingerprints.includes(one)) ?? true,
    )) {
      const [compiled, path] = [compiledOf(workspace.board, entry), shownPath(folder, entry.name)];
      if (compiled.fault) warn(`${path}:${compiled.fault.line}: ${compiled.fault.message}`);
      const place = { tier: folder.tier, file: join(folder.path, entry.name), path };
      if (compiled.sections)
        pitfalls.push({ ...(compiled as Compiled), id: compiled.id ?? idFromName(entry.name), ...place });
    }
  }
  return pitfalls;
}

function compiledOf(board: Board, { compiled, hash }: Entry): Partial<Compiled> {
  const stored =
    compiled ??
    board.get<{ compiled: string }>("SELECT compiled FROM pitfalls WHERE hash = ?", hash)?.compiled;
  return JSON.parse(stored ?? "{}") as Partial<Compiled>;
}

async function refreshed(
  workspace: Workspace,
  folder: Folder,
  { warn, progress }: Look & Required<Pick<Look, "warn">>,
): Promise<Entry[]> {
  const { board, caller, config } = workspace;
  const names = filesOf(folder, warn);
  const sql =
    "SELECT name, stamp, hash, fingerprints FROM pitfall_files JOIN pitfalls USING (hash) WHERE folder = ?";
  const known = new Map(board.all<Entry>(sql, folder.path).map((entry) => [entry.name, entry]));
  if (names.length === 0 && known.size === 0) return [];

  const rules = derivedId(8, packageVersion(), String(RULES_VERSION), ...config.settings["redact.patterns"]);
  const [entries, changed]: [Entry[], Entry[]] = [[], []];
  let endMs: number | undefined;
  for (const [index, name] of names.entries()) {
    try {
      const [stamp, before] = [stampOf(`${folder.path}/${name}`, rules), known.get(name)];
      if (stamp && before?.stamp === stamp) entries.push(before);
      // What a hook has no time for is left to the next call.
      else if (!caller.isHurried || performance.now() < (endMs ?? Number.POSITIVE_INFINITY)) {
        progress?.(`Reading pitfalls: ${index} of ${names.length}`);
        const entry = { name, stamp, ...(await contentOf(workspace, join(folder.path, name), rules)) };
        endMs ??= performance.now() + config.settings["hooks.search_deadline"];
        entries.push(entry);
        if (before?.hash !== entry.hash || before.stamp !== stamp) changed.push(entry);
      }
    } catch (error) {
      warn(`${shownPath(folder, name)} cannot be read: ${messageOf(error)}.`);
    }
  }
  const listed = new Set(names);
  const gone = [...known.keys()].filter((name) => !listed.has(name));
  if (changed.length + gone.length > 0) ifWritable(() => store(board, folder, changed, gone));
  return entries;
}

/** Empty for a file so new that another change might not show in its times. */
function stampOf(file: string, rules: string): string {
  const { ctimeMs, mtimeMs, size, ino } = statSync(file);
  return Math.abs(Date.now() - ctimeMs) < FILE_TIME_GRAIN_MS
    ? ""
    : [rules, ctimeMs, mtimeMs, size, ino].join();
}

async function contentOf(
  workspace: Workspace,
  file: string,
  rules: string,
): Promise<Omit<Entry, "name" | "stamp">> {
  const text = readPitfallText(file);
  const hash = derivedId(32, rules, text);
  const stored = workspace.board.get<Entry>(
    "SELECT hash, fingerprints, compiled FROM pitfalls WHERE hash = ?",
    hash,
  );
  if (stored) return stored;
  const compiled = (await import("./compile.ts")).compile(workspace, text);
  return {
    hash,
    fingerprints: "fingerprints" in compiled ? compiled.fingerprints.join(" ") : "",
    compiled: JSON.stringify(compiled),
  };
}

function store(board: Board, { path }: Folder, changed: readonly Entry[], gone: readonly string[]): void {
  const folders = board.all<{ folder: string }>("SELECT DISTINCT folder FROM pitfall_files");
  const removed = folders.filter(({ folder }) => !existsSync(folder));
  board.write(() => {
    for (const entry of changed) {
      board.run("INSERT OR IGNORE INTO pitfalls VALUES (:hash, :fingerprints, :compiled)", entry);
      board.run("INSERT OR REPLACE INTO pitfall_files VALUES (:path, :name, :stamp, :hash)", {
        ...entry,
        path,
      });
    }
    for (const name of gone) board.run("DELETE FROM pitfall_files WHERE folder = ? AND name = ?", path, name);
    for (const { folder } of removed) board.run("DELETE FROM pitfall_files WHERE folder = ?", folder);
    board.run("DELETE FROM pitfalls WHERE hash NOT IN (SELECT hash FROM pitfall_files)");
  });
}
