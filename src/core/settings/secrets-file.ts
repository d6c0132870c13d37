// Reads secrets.env. Secrets need a file, since some hosts start hooks and MCP servers without the user's
// environment.
import { statSync } from "node:fs";
import { parseEnv } from "node:util";
import { WaysignError } from "../errors.ts";
import type { Env } from "../files/paths.ts";
import { shellLine } from "../text/text.ts";
import { readSettingsFile } from "./read.ts";

const OPEN_TO_OTHERS = 0o077;

export function readSecretsFile(path: string): Env {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return {};
  if (process.platform !== "win32" && stats.mode & OPEN_TO_OTHERS) {
    throw new WaysignError("bad_config", {
      message: `${path} holds secrets, and other users have access to it.`,
      next: `Run \`${shellLine(["chmod", "600", path])}\`.`,
      details: { file: path },
    });
  }
  // Lines are parsed one by one, since Node 20's `parseEnv` joins a blank or stray line to the next name.
  const assignments = readSettingsFile(path)
    .split(/[\r\n]+/)
    .filter((line) => line.includes("="));
  return Object.assign({}, ...assignments.map((line) => parseEnv(line.trim())));
}
