// Writes the generated pages of docs/.
import { writeFileSync } from "node:fs";
import { importSource } from "./import-source.mjs";

const { generatedPages } = await importSource("src/surfaces/cli/help/reference.ts", "reference");
for (const [path, text] of Object.entries(await generatedPages())) writeFileSync(path, text);
