import { waysignFolders } from "../src/core/files/paths.ts";
import { CodeCache } from "../src/core/startup/code-cache.ts";
import { ChunkLoader } from "../src/core/startup/loader.ts";
import type * as hook from "../src/surfaces/hook/hook.ts";

declare const BUILD_ID: string;

async function main(): Promise<void> {
  const { data } = waysignFolders(process.env, process.cwd());
  const chunks = new ChunkLoader(__dirname, require, new CodeCache(data, BUILD_ID));
  const { runHook } = chunks.load("./hook.cjs") as typeof hook;
  const handled = await runHook(process.argv.slice(2), process.env);
  if (handled) chunks.keepBytecode(handled);
}

// A host may take any exit code but 0 as an order to block its agent. All is written, so Node need not tidy up.
const end = (): never => process.exit(0);
main().then(end, end);
