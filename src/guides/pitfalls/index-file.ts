// Writes the INDEX.md of a pitfall folder, for `pitfall reindex`. Git is told to ignore the file, because its
// content changes with every hit.
import { join } from "node:path";
import { WaysignError } from "../../core/errors.ts";
import { pathWithin } from "../../core/files/paths.ts";
import { inline, linkTarget } from "../../core/text/markdown.ts";
import { plural } from "../../core/text/text.ts";
import { isoTime } from "../../core/time/duration.ts";
import {
  ensureLine,
  ignoreInGit,
  readProjectFile,
  writeProjectFile,
} from "../../core/workspace/project-files.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { INDEX_NAME, type PitfallFolder, shownPath } from "./folders.ts";
import { isOpen } from "./pitfall.ts";
import { bySalience, type PitfallWithHits } from "./recurrence.ts";

/** The file's first line. An INDEX.md without it is the user's own, and is never overwritten. */
const GENERATED_MARKER = "<!-- Made by `waysign pitfall reindex`. Changes here are overwritten. -->";
const REPEAT_HITS = 2;

const GROUPS: [string, (pitfall: PitfallWithHits) => boolean][] = [
  ["Repeat offenders", (pitfall) => isOpen(pitfall) && pitfall.hitCount >= REPEAT_HITS],
  ["Others", (pitfall) => isOpen(pitfall) && pitfall.hitCount < REPEAT_HITS],
  ["Fixed", ({ status }) => status === "fixed"],
  ["Archived", ({ status }) => status === "archived"],
];

/** Returns the file's path as it is shown to the user. */
export function writeIndex(
  workspace: Workspace,
  folder: PitfallFolder,
  pitfalls: readonly PitfallWithHits[],
): string {
  const [file, path] = [join(folder.path, INDEX_NAME), shownPath(folder, INDEX_NAME)];
  if (readProjectFile(file)?.startsWith(GENERATED_MARKER) === false) {
    throw new WaysignError("file_unwritable", {
      message: `${path} was not made by waysign.`,
      next: "It was left alone. Rename it, or use `waysign pitfall list`.",
    });
  }
  if (folder.tier === "project") ignoreInGit(workspace.requireRepository(), path);
  else ensureLine(join(folder.path, ".gitignore"), `/${INDEX_NAME}`);
  const groups = GROUPS.flatMap(([title, belongs]) => {
    const items = pitfalls
      .filter(belongs)
      .sort(bySalience)
      .map((pitfall) => itemOf(folder, pitfall));
    return items.length > 0 ? [`## ${title}`, items.join("\n")] : [];
  });
  writeProjectFile(file, `${[GENERATED_MARKER, "# Pitfalls", ...groups].join("\n\n")}\n`);
  return path;
}

function itemOf(
  folder: PitfallFolder,
  { id, title, file, status, hitCount, lastHitMs }: PitfallWithHits,
): string {
  const notes = [
    status === "draft" && "draft",
    lastHitMs !== undefined && `${plural(hitCount, "hit")}, last on ${isoTime(lastHitMs).slice(0, 10)}`,
  ];
  const link = `[${id}](${linkTarget(pathWithin(folder.path, file) ?? "")})`;
  return [`- ${link} ${inline(title)}`, ...notes.filter(Boolean)].join(" · ");
}
