import { expect, test } from "vitest";
import { boardSandbox } from "../../support/sandbox.ts";
import { times } from "../../support/scratch.ts";

const reserved = async (box, repo) =>
  (await box.json(repo, ["status"])).reservations.map(({ agent, path }) => `${agent} ${path}`);

test("an overlap names the holder and its task, and then nothing is reserved or claimed", async () => {
  const { box, repo, add } = boardSandbox();
  const [first, second] = [await add("One"), await add("Two")];
  await box.json(repo, ["claim", first, "--files", "src/**/*.ts", "docs"], { as: "east" });
  for (const args of [
    ["reserve", "free.md", "src/pay/**"],
    ["claim", second, "--files", "free.md", "src/pay/**"],
  ]) {
    const { error } = await box.json(repo, args, { as: "west", exit: 6 });
    expect(error).toMatchObject({ holder: "east", task: first, path: "src/**/*.ts" });
  }
  expect(await reserved(box, repo)).toEqual(["east docs", "east src/**/*.ts"]);
  expect(await box.json(repo, ["task", "show", second])).toMatchObject({
    task: { status: "todo", fence: 0 },
    log: { length: 1 },
  });
});

test("a claim's reservations end with the task, and others with unreserve or the agent", async () => {
  const { box, repo, add } = boardSandbox();
  const tree = box.worktree(repo, "pay");
  await box.json(tree, ["reserve", "a.md", "b.md"]);
  await box.json(tree, ["claim", await add("One"), "--files", "src", "b.md"]);
  await box.json(tree, ["unreserve", "c.md"], { exit: 3 });
  await box.json(tree, ["done", "T-001", "Works"]);
  expect(await box.json(tree, ["unreserve", "./a.md"])).toMatchObject({
    ended: ["a.md"],
    reservations: [{ path: "b.md" }],
  });
  box.git(repo, "worktree", "remove", tree);
  expect(await reserved(box, repo)).toEqual([]);
});

test("a stale agent's reservation is taken over, and it does not have it when it comes back", async () => {
  const { box, repo } = boardSandbox();
  await box.json(repo, ["reserve", "src", "docs"], { as: "east" });
  await box.json(repo, ["reserve", "src/a.ts"], { as: "west", env: { WAYSIGN_STALE_AFTER: "1ms" } });
  expect((await box.json(repo, ["inbox"], { as: "east" })).messages[0].text).toContain(
    'west took over your reservation of "src"',
  );
  expect(await reserved(box, repo)).toEqual(["east docs", "west src/a.ts"]);
});

test("of twelve that race for overlapping globs, one wins", async () => {
  const { box, repo } = boardSandbox();
  const answers = await Promise.all(
    times(12, (n) => box.json(repo, ["reserve", `src/**/*${n}*`], { as: `r${n}`, exit: [0, 6] })),
  );
  expect(answers.filter(({ reservations }) => reservations)).toHaveLength(1);
});
