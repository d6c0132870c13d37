import { readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { addPost } from "../../coord/agents/posts.ts";
import { boardFile, openBoard } from "../../coord/open.ts";
import { salvageBoard } from "../../coord/salvage/salvage.ts";
import { boardOptions, FakeWorld, testBoard } from "../support/board.ts";
import { scratchFolder } from "../support/scratch.ts";

const PAGE = 4096;
const POSTS = 600;

function filled(options = boardOptions()) {
  const { board, join: joinAs } = testBoard(options);
  const agent = joinAs("east");
  board.write(() => {
    for (let n = 0; n < POSTS; n++) addPost(board, agent, `post ${n}. ${"word ".repeat(20)}`);
  });
  return { board, file: boardFile(options.folder) };
}

function salvaged(file) {
  const options = boardOptions();
  const tables = salvageBoard(file, boardFile(options.folder), options.migrations);
  const board = openBoard(options, new FakeWorld());
  board.verify();
  const posts = board
    .all("SELECT text FROM posts ORDER BY id")
    .map(({ text }) => Number(/\d+/.exec(text)[0]));
  board.close();
  return { posts, incomplete: tables.filter(({ isWhole }) => !isWhole).map(({ table }) => table) };
}

test("whichever pages of a table are damaged, only their rows are lost", () => {
  const { board, file } = filled();
  const leaves = board.all("SELECT pageno FROM dbstat WHERE name = 'posts' AND pagetype = 'leaf'");
  board.close();
  const sound = readFileSync(file);
  const damage = fc.tuple(fc.subarray(leaves, { minLength: 1, maxLength: 6 }), fc.constantFrom(0, 0xff));
  const holds = fc.property(damage, ([pages, filler]) => {
    const [bytes, damaged] = [Buffer.from(sound), join(scratchFolder(), "board.db")];
    const lost = pages.flatMap(({ pageno }) => {
      const page = bytes.subarray((pageno - 1) * PAGE, pageno * PAGE);
      const held = [...page.toString("latin1").matchAll(/post (\d+)\./g)].map(([, n]) => Number(n));
      page.fill(filler);
      return held;
    });
    writeFileSync(damaged, bytes);
    const posts = [...Array(POSTS).keys()].filter((n) => !lost.includes(n));
    expect(salvaged(damaged)).toEqual({ posts, incomplete: ["posts"] });
  });
  fc.assert(holds, { numRuns: 15 });
});

test("a file that was cut short gives what is left of it", () => {
  const { board, file } = filled();
  board.close();
  truncateSync(file, readFileSync(file).length - 3 * PAGE);
  const { posts, incomplete } = salvaged(file);
  expect([posts.length > POSTS * 0.8, incomplete]).toEqual([true, ["posts"]]);
});

test("a new board truncated to nothing is refused, and is fully salvaged from its WAL", () => {
  const { file } = filled();
  const options = boardOptions();
  const copy = boardFile(options.folder);
  writeFileSync(copy, "");
  writeFileSync(`${copy}-wal`, readFileSync(`${file}-wal`));
  writeFileSync(join(options.folder, "changed"), "");
  expect(() => openBoard(options, new FakeWorld())).toThrow("board damaged");
  expect(salvaged(copy).posts).toHaveLength(POSTS);
});

test("a new board that has lost its WAL is refused, while a deleted one starts afresh", () => {
  const { file } = filled();
  const options = boardOptions();
  writeFileSync(boardFile(options.folder), readFileSync(file));
  writeFileSync(join(options.folder, "changed"), "");
  expect(() => openBoard(options, new FakeWorld())).toThrow("board damaged");
  rmSync(boardFile(options.folder));
  for (const _ of [1, 2]) expect(testBoard(options).board.number("SELECT count(*) FROM posts")).toBe(0);
});

test("a board of an older schema is salvaged as it was, and then migrated", () => {
  const options = boardOptions();
  const old = openBoard({ ...options, migrations: options.migrations.slice(0, 10) }, new FakeWorld());
  old.run(`INSERT INTO agents (id, name, host, scope, worktree_stamp, registered_at, seen_at, seen_awake_ms)
    VALUES ('a', 'east', 'cli', 'here', 'main', 0, 0, 0)`);
  old.run("INSERT INTO posts (agent_id, text, at) VALUES ('a', 'post 7', 0)");
  old.close();
  expect(salvaged(boardFile(options.folder))).toEqual({ posts: [7], incomplete: [] });
});
