import { expect, test } from "vitest";
import { times } from "../../support/scratch.ts";
import { pitfallText, project } from "./support.ts";

test("show gives every section in the file's order, with those of the user's own", async () => {
  const own = `## Timeline\n\nMonday.\n\n### Later\n\nWith ghp_${"a1B2".repeat(9)}\n\n## Solution`;
  const text = pitfallText({ head: "id: P-a", hits: times(7, (day) => `2026-01-0${day + 1}`) })
    .replace("## Symptom", "Read this first.\n\n## Symptom")
    .replace("## Solution", own);
  const { box, repo, json } = project({ "docs/pitfalls/a.md": text });
  const { pitfall } = await json(["pitfall", "show", "P-a"]);
  expect(pitfall.sections.map(({ heading }) => heading)).toEqual([
    ...[null, "Symptom", "Environment", "Root cause", "Timeline"],
    ...["Solution", "Dead ends", "Prevention", "Hits"],
  ]);
  expect(pitfall.sections[4].text).toMatch(/^Monday\.\n\n### Later\n\nWith (?!ghp_a)/);
  const { stdout } = await box.cli(repo, ["pitfall", "show", "P-a"]);
  expect(stdout).toMatch(/> Read this first[\s\S]*> ## Timeline[\s\S]*\nSolution\n[\s\S]*2026-01-01/);
});

test("the list is paged, and says how long it is", async () => {
  const { write, json } = project();
  for (const name of ["a", "b", "c"]) write(name);
  const first = await json(["pitfall", "list", "--limit", "2"]);
  const second = await json(["pitfall", "list", "--limit", "2", "--offset", "2"]);
  expect([first, second]).toMatchObject([
    { more: true, total: 3 },
    { more: false, total: 3 },
  ]);
  expect([...first.pitfalls, ...second.pitfalls].map(({ id }) => id).sort()).toEqual(["P-a", "P-b", "P-c"]);
});
