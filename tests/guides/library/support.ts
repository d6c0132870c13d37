import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { describe } from "vitest";
import { newTeam } from "../../knowledge/team/support.ts";
import { hasServer } from "../../support/engines.ts";
import { filesIn, times, writeFiles } from "../../support/scratch.ts";

/** These suites run against a PostgreSQL server, which is quicker because no daemon has to start. */
export const onServer = describe.skipIf(!hasServer);

export const NOTES = {
  "rolling.md":
    "# Kestrel rollout\n\n## Decision\n\nKestrel is released to ten hosts at a time.\n\n## Cost\n\nIt needs no spare machines.\n",
  "review.md": "# Kestrel review\n\nKestrel is released to fifty hosts at a time. Slow releases hurt us.\n",
  "lunch.md": "# Canteen\n\nThe canteen closes at two, and serves soup on Fridays.\n",
};

/** The index cuts this into many parts. */
export const LONG_TABLE = [
  "| Service | Port | Owner |",
  "| --- | --- | --- |",
  ...times(300, (index) => `| service${index} | ${8000 + index} | platform team |`),
].join("\n");

export const sourcesOf = ({ matches }) => [...new Set(matches.map(({ source }) => basename(source)))].sort();

export async function newLibrary(url = undefined) {
  const team = await newTeam(url);
  return {
    ...team,
    ...libraryUser(team.box, team.member("west")),
    teammate: (name) => libraryUser(team.box, team.member(name)),
  };
}

/** One team member's commands, with their library's folder and a folder for their notes. */
export function libraryUser(box, member) {
  const [folder, notes] = [join(member.env.WAYSIGN_HOME, "library"), box.folder("notes")];
  return {
    ...member,
    folder,
    notes,
    configure: (settings) => writeFiles(member.env.WAYSIGN_HOME, { "config.yaml": JSON.stringify(settings) }),
    add(files, ...flags) {
      writeFiles(notes, files);
      return member.json([
        "library",
        "add",
        ...Object.keys(files).map((name) => join(notes, name)),
        ...flags,
      ]);
    },
    search: (...args) => member.json(["search", ...args], { exit: [0, 3] }),
    /** The document in the folder `kind`, such as "cards", that contains this text. */
    documentWith(kind, text) {
      const [path] = filesIn(join(folder, kind)).filter((file) => readFileSync(file, "utf8").includes(text));
      return { path, text: readFileSync(path, "utf8") };
    },
  };
}
