import { existsSync } from "node:fs";
import { EXIT } from "../src/core/errors.ts";
import { waysignFolders } from "../src/core/files/paths.ts";
import { CodeCache } from "../src/core/startup/code-cache.ts";
import { ChunkLoader } from "../src/core/startup/loader.ts";
import type * as cli from "../src/surfaces/cli/main.ts";

declare const BUILD_ID: string;

/** They are rare, and some promise to leave every file as it was. */
const WITHOUT_BYTECODE = [
  "demo",
  "doctor",
  "eval",
  "init",
  "replay",
  "uninstall",
  "help",
  "--help",
  "-h",
  "--dry-run",
];

const words = process.argv.slice(2);
const data = dataFolder();
const chunks = new ChunkLoader(__dirname, require, data ? new CodeCache(data, BUILD_ID) : undefined);
const { main } = chunks.load("./main.cjs") as typeof cli;

void main(words).then((exitCode) => {
  process.exitCode = exitCode;
  // Once nothing is left to do or to write, Node need not tidy up.
  process.once("beforeExit", () => process.exit());
  const [command = ""] = words;
  const isWorthIt = /^[a-z]+$/.test(command) && !words.some((word) => WITHOUT_BYTECODE.includes(word));
  // It makes no data folder, so that a deleted one stays deleted.
  if (isWorthIt && exitCode !== EXIT.badInput && data && existsSync(data)) chunks.keepBytecode(command);
});

/** Undefined where the working folder is gone, for which the CLI has its own words. */
function dataFolder(): string | undefined {
  try {
    return waysignFolders(process.env, process.cwd()).data;
  } catch {
    return undefined;
  }
}
