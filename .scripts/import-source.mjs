// Node 20 cannot run TypeScript, so a script that needs some has it bundled first.
import { isAbsolute, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "rolldown";

export async function importSource(entry, name) {
  // Two folders below the package's root, which every bundle finds from there.
  const file = resolve(`node_modules/.cache/waysign-${name}.mjs`);
  await build({
    input: entry,
    platform: "node",
    external: (id) => !id.startsWith(".") && !isAbsolute(id) && id !== entry,
    checks: { ineffectiveDynamicImport: false },
    output: { file, codeSplitting: false },
  });
  return import(pathToFileURL(file).href);
}
