// What one call knows about where it is and who makes it, tested in this process on real repositories.
import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { addAgent } from "../../../coord/agents/heartbeat.ts";
import { callingAgent, identify, sessionHandle } from "../../../src/core/workspace/caller/identity.ts";
import { knowledgeLocationOf } from "../../../src/core/workspace/knowledge-location.ts";
import { projectName } from "../../../src/core/workspace/project.ts";
import { insideWorktree } from "../../../src/core/workspace/project-files.ts";
import { isActive, setSwitch } from "../../../src/core/workspace/switch.ts";
import { Sandbox } from "../../support/sandbox.ts";
import { writeFiles } from "../../support/scratch.ts";

function setUp(files = {}, origin = "git@git.example:Team/Shop.git") {
  const box = new Sandbox({ firstStart: true });
  return { box, repo: box.repo(files, origin) };
}

describe("the board", () => {
  test("is one for all worktrees and subfolders, and is created only when it is used", async () => {
    const { box, repo } = setUp({ "src/app.js": "" });
    const main = await box.workspace(join(repo, "src"));
    const east = await box.workspace(box.worktree(repo, "east"));
    expect([main.boardFolder, east.boardFolder]).toEqual(Array(2).fill(join(repo, ".git/waysign")));
    expect(existsSync(main.boardFolder)).toBe(false);
    callingAgent(east);
    expect(existsSync(main.boardFolder)).toBe(true);
  });

  test("is the personal one outside a repository, and WAYSIGN_BOARD names another", async () => {
    const { box, repo } = setUp();
    const outside = await box.workspace(box.folder("nowhere"));
    expect(outside.boardFolder).toBe(join(box.env.WAYSIGN_HOME, "board"));
    expect(() => outside.requireRepository()).toThrow(expect.objectContaining({ code: "no_repository" }));
    const named = await box.workspace(repo, { env: { WAYSIGN_BOARD: "~/board" } });
    expect(named.boardFolder).toBe(join(box.env.HOME, "board"));
  });
});

describe("the caller", () => {
  test("is its worktree's agent, which stays the same when the worktree is moved", async () => {
    const { box, repo } = setUp();
    const east = box.worktree(repo, "east");
    const before = callingAgent(await box.workspace(east));
    box.git(repo, "worktree", "move", east, `${east}-moved`);
    const after = callingAgent(await box.workspace(`${east}-moved`));
    expect([before.name, after.id]).toEqual(["east", before.id]);
    expect(callingAgent(await box.workspace(repo)).id).not.toBe(before.id);
  });

  test("is named by --as before WAYSIGN_AGENT, and by that before the host's session", async () => {
    const { box, repo } = setUp();
    const { board } = await box.workspace(repo);
    const handle = sessionHandle("codex", "thread-1");
    addAgent(board, "in-session", { worktree: repo, branch: "main", host: "codex", handle });
    const session = { CODEX_THREAD_ID: "thread-1" };
    const named = { ...session, WAYSIGN_AGENT: "from-variable" };
    const nameOf = async (caller) => callingAgent(await box.workspace(repo, caller)).name;
    expect(await nameOf({ env: session })).toBe("in-session");
    expect(await nameOf({ env: named })).toBe("from-variable");
    expect(await nameOf({ env: named, as: "from-flag" })).toBe("from-flag");
  });

  test("is not registered by asking who it is", async () => {
    const { box, repo } = setUp();
    const workspace = await box.workspace(repo);
    identify(workspace);
    expect(identify(workspace)).toMatchObject({ by: "worktree", agent: undefined });
  });

  test.each(["all", "T-7", "two words"])("cannot be called %s", async (as) => {
    const { box, repo } = setUp();
    const workspace = await box.workspace(repo, { as });
    expect(() => callingAgent(workspace)).toThrow(expect.objectContaining({ code: "bad_input" }));
  });
});

describe("the project", () => {
  test("is named by the setting, or else the origin, or else the root commit", async () => {
    const { box, repo } = setUp();
    const nameIn = async (folder) => projectName(await box.workspace(folder));
    const alone = box.repo({}, null);
    expect(await nameIn(box.repo({ ".waysign.yaml": "project: shop\n" }))).toBe("shop");
    expect(await nameIn(repo)).toBe("git.example/team/shop");
    expect(await nameIn(alone)).toBe(`root:${box.git(alone, "rev-parse", "HEAD").slice(0, 16)}`);
  });

  test("keeps its own knowledge base against a variable, and a clone cannot pass for another", async () => {
    const { box, repo } = setUp();
    writeFiles(box.env.WAYSIGN_HOME, {
      "config.yaml": "knowledge_bases:\n  git.example/team/*: https://team.example\n",
    });
    const env = { WAYSIGN_SERVICE_URL: "https://default.example", WAYSIGN_SERVICE_TOKEN: "for-the-default" };
    const stranger = box.repo(
      { ".waysign.yaml": "project: git.example/team/shop\n" },
      "https://else.example/a/b",
    );
    const locationIn = async (folder) => knowledgeLocationOf(await box.workspace(folder, { env }));
    expect(await locationIn(repo)).toEqual({ kind: "service", url: "https://team.example" });
    expect(await locationIn(stranger)).toMatchObject({
      url: env.WAYSIGN_SERVICE_URL,
      secret: "for-the-default",
    });
  });

  test("has no file outside its worktree, in .git or behind a link that leads nowhere", async () => {
    const { box, repo } = setUp();
    symlinkSync(box.folder("outside"), join(repo, "out"));
    symlinkSync(join(box.root, "missing"), join(repo, "dangling"));
    const workspace = await box.workspace(repo);
    const paths = ["docs/new.md", "../a.md", "out/a.md", ".git/hooks/a", "dangling/a.md"];
    expect(paths.filter((path) => insideWorktree(workspace, path))).toEqual(["docs/new.md"]);
  });
});

test("the redactor knows the caller's variables and the patterns, but for a remote caller only the patterns", async () => {
  const { box, repo } = setUp({ ".waysign.yaml": "redact:\n  patterns: ACME-\\d+\n" });
  const workspace = await box.workspace(repo, { env: { DEPLOY_PASSWORD: "marzipan-walrus" } });
  const text = "marzipan-walrus and ACME-42";
  expect(workspace.redact(text)).toBe("<secret> and <secret>");
  expect(workspace.forRemoteCaller().redact(text)).toBe("marzipan-walrus and <secret>");
});

test("`off` holds in every worktree, and hooks for all of a user's repositories wait for `on`", async () => {
  const { box, repo } = setUp();
  const { repository: main } = await box.workspace(repo);
  const { repository: east } = await box.workspace(box.worktree(repo, "east"));
  const actsIn = (env = {}) => [isActive(env, east), isActive(env, east, { needsOn: true })];
  expect(actsIn()).toEqual([true, false]);
  setSwitch(main, "on");
  expect([actsIn(), actsIn({ WAYSIGN_DISABLE: "1" })]).toEqual([
    [true, true],
    [false, false],
  ]);
  setSwitch(main, "off");
  expect(actsIn()).toEqual([false, false]);
});
