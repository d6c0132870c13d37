import { execFileSync } from "node:child_process";
import { readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { readSources } from "../../../../src/guides/library/sources/read.ts";
import { scratchFolder, writeFiles } from "../../../support/scratch.ts";

export const fixture = (name) => realpathSync(join(import.meta.dirname, "fixtures", name));
export const fixtureText = (name) => readFileSync(fixture(name), "utf8");

/** `GIT_ALLOW_PROTOCOL` permits only local clones, so that no test can reach the real GitHub. */
export function cleanEnv(more = {}) {
  const git = { GIT_CONFIG_NOSYSTEM: "1", GIT_ALLOW_PROTOCOL: "file" };
  return { PATH: process.env.PATH, HOME: scratchFolder(), ...git, ...more };
}

export function reading(given, options = {}) {
  return readSources([given].flat(), { cwd: "/", env: cleanEnv(), skipsFolder: () => false, ...options });
}

/** Returns each source, or for an unreadable one its address, reason and next step. */
export async function readAll(given, options = {}) {
  const all = [];
  for await (const one of reading(given, options)) all.push(one.kind === "read" ? one.source : one);
  return all;
}

export async function readOne(given, options = {}) {
  const all = await readAll(given, options);
  if (all.length !== 1) throw new Error(`Expected one source, and got ${JSON.stringify(all)}`);
  return all[0];
}

export function folderWith(files) {
  const folder = scratchFolder();
  writeFiles(folder, files);
  return folder;
}

export const fileWith = (name, content) => join(folderWith({ [name]: content }), name);
export const readSaved = (name, content) => readOne(fileWith(name, content));
export const contentOf = (text) => ({ address: "/note", name: "note", bytes: Buffer.from(text) });

export function git(cwd, ...args) {
  const person = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  return execFileSync("git", [...person, ...args], {
    cwd,
    env: cleanEnv(),
    encoding: "utf8",
    stdio: "pipe",
  }).trim();
}

export function commit(folder, files) {
  writeFiles(folder, files);
  git(folder, "add", "--all");
  git(folder, "commit", "--message", "Add files");
}

export function repositoryWith(files, folder = scratchFolder()) {
  git(folder, "init", "--initial-branch=main");
  commit(folder, files);
  return folder;
}
