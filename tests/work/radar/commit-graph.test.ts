import fc from "fast-check";
import { expect, test } from "vitest";
import { ScratchGit } from "../../../src/core/git/scratch.ts";
import { CommitGraph } from "../../../src/work/radar/git/commit-graph.ts";
import { boardSandbox } from "../../support/sandbox.ts";

test("in any history, counts and merge bases are those of git", async () => {
  const { box, repo } = boardSandbox();
  const { repository } = await box.workspace(repo);
  const histories = fc.array(fc.array(fc.nat(), { maxLength: 2, size: "max" }), {
    minLength: 4,
    maxLength: 10,
    size: "max",
  });

  await ScratchGit.use(repository, async (git) => {
    // All commits have the same date here, so nothing can rely on dates.
    async function agreesWithGit(history) {
      const commits = [await git.text(["rev-parse", "HEAD"])];
      for (const picks of history) {
        const parents = picks.flatMap((pick) => ["-p", commits[pick % commits.length]]);
        commits.push(await git.text(["commit-tree", "HEAD^{tree}", ...parents, "-m", `${commits.length}`]));
      }
      const [tip, ...others] = commits.slice(-3);
      const graph = await CommitGraph.of(git, [tip, ...others]);
      for (const other of others) {
        const counts = await git.text(["rev-list", "--left-right", "--count", `${tip}...${other}`]);
        expect(`${graph.ahead(tip, other)}\t${graph.ahead(other, tip)}`).toBe(counts);
        const bases = (await git.find(["merge-base", "--all", tip, other]))?.split("\n") ?? [undefined];
        expect(bases).toContain(graph.mergeBase([tip], [other]));
      }
    }
    await fc.assert(fc.asyncProperty(histories, agreesWithGit), { numRuns: 25 });
  });
});
