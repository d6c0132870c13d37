// Copies a pack, which is a playbook file that ships with waysign, into the project.
import { join, posix } from "node:path";
import { WaysignError } from "../../core/errors.ts";
import { shippedPack } from "../../core/package.ts";
import { projectFolder, readProjectFile, writeProjectFile } from "../../core/workspace/project-files.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { playbookJsonSchema } from "./schema.ts";

/** The JSON Schema that is written beside a pack. The pack's first line points editors to it. */
const SCHEMA_NAME = "playbook.schema.json";

export function addPack(workspace: Workspace, pack: string): { path: string; changed: boolean } {
  const [folder, name, text] = [
    projectFolder(workspace, "playbooks.folder"),
    `${pack}.yaml`,
    shippedPack(pack),
  ];
  const path = posix.join(workspace.config.settings["playbooks.folder"], name);
  const present = readProjectFile(join(folder, name));
  if (present !== undefined && present.replaceAll("\r\n", "\n") !== text) {
    throw new WaysignError("bad_input", {
      message: `${path} is there already, and differs from the pack.`,
      next: "Nothing changed. To get the pack afresh, move that file out of the folder first.",
    });
  }
  if (present === undefined) writeProjectFile(join(folder, name), text);
  writeProjectFile(join(folder, SCHEMA_NAME), `${JSON.stringify(playbookJsonSchema(), null, 2)}\n`);
  return { path, changed: present === undefined };
}
