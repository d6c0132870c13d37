import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { hasServer, newServerDatabase, runSql } from "../../support/engines.ts";
import { newTeam, newToken, startService } from "../team/support.ts";

const SHARED = { WAYSIGN_SHARED_TASKS: "true" };
const FAILS = { exit: [1, 2, 3, 4, 5, 6] };

function boardHas({ cwd }, word) {
  const folder = join(cwd, ".git", "waysign");
  const files = readdirSync(folder).filter((name) => name.startsWith("board.db"));
  return files.some((name) => readFileSync(join(folder, name)).includes(word));
}

const titlesOf = async (member) => (await member.json(["task", "list"])).tasks.map(({ title }) => title);

describe.runIf(hasServer)("with two clones", () => {
  test("forget --task needs an admin, previews, and reaches the holder's clone through the service", async () => {
    const { url, member } = await newTeam();
    const east = member("east", { WAYSIGN_DATABASE_URL: url, ...SHARED });
    await east.json(["task", "add", "Rotate the quokka key"]);
    const service = await startService(east);
    const token = await newToken(east, "west");
    const west = member("west", {
      WAYSIGN_SERVICE_URL: service.url,
      WAYSIGN_SERVICE_TOKEN: token,
      ...SHARED,
    });
    await west.json(["claim", "T-001"]);
    expect((await west.json(["forget", "--task", "T-001", "--yes"], FAILS)).error.code).toBe("forbidden");

    const preview = (await east.cli(["forget", "--task", "T-001"])).stdout.replace(/\s+/g, " ");
    expect(preview).toContain('task T-001 ("Rotate the quokka key")');
    expect(preview).toContain("It would cancel T-001 (held by west@west)");
    expect(preview).toContain("Task files");
    expect(boardHas(west, "quokka")).toBe(true);

    expect((await east.cli(["forget", "--task", "T-001", "--yes"])).stdout).not.toContain("quokka");
    expect(boardHas(east, "quokka")).toBe(false);
    expect((await west.json(["done", "T-001", "the quokka is rotated"], FAILS)).error.code).toBe(
      "not_holder",
    );
    expect(boardHas(west, "quokka")).toBe(false);
    expect(await titlesOf(east)).toEqual(["(forgotten)"]);
    expect(boardHas(east, "quokka")).toBe(false);
  });

  test("a backup restored through the service is redacted, and its holder finishes there", async () => {
    const { url, member } = await newTeam();
    const west = member("west", { WAYSIGN_DATABASE_URL: url, ...SHARED });
    await west.json(["task", "add", "Ship it"]);
    await west.json(["claim", "T-001"]);
    const password = "DB_PASSWORD=correct-horse-9-battery";
    await runSql(
      url,
      "UPDATE waysign.tasks SET head = jsonb_set(head, '{fields,description}', to_jsonb($1::text))",
      [password],
    );
    const file = join(west.cwd, "backup.jsonl");
    expect((await west.cli(["db", "backup", file])).stdout).toContain("1 shared task");

    const database = { WAYSIGN_DATABASE_URL: await newServerDatabase() };
    const operator = member("operator", database);
    const token = await newToken(operator, "admin", "--admin");
    const east = member("east", {
      WAYSIGN_SERVICE_URL: (await startService(operator)).url,
      WAYSIGN_SERVICE_TOKEN: token,
      ...SHARED,
    });
    expect(await east.json(["db", "restore", file])).toMatchObject({ tasks_added: 1 });
    expect(
      JSON.stringify(await runSql(database.WAYSIGN_DATABASE_URL, "SELECT head FROM waysign.tasks")),
    ).not.toContain("horse");
    expect((await east.json(["claim", "T-001"], FAILS)).error.code).toBe("held");

    await west.json(["sync"], { env: database });
    expect((await west.json(["done", "T-001", "shipped"], { env: database })).task.status).toBe("done");
    expect((await east.json(["task", "show", "T-001"])).task.status).toBe("done");
  });

  test("a task that only this board has is forgotten here, and no other selection touches it", async () => {
    const solo = (await newTeam()).member("solo");
    await solo.json(["task", "add", "Feed the wombat"]);
    expect((await solo.json(["forget", "--since", "1h", "--yes"])).tasks.tasks).toBe(0);
    expect(boardHas(solo, "wombat")).toBe(true);
    expect((await solo.json(["forget", "--task", "2"], FAILS)).error.code).toBe("not_found");
    expect((await solo.json(["forget", "--task", "1", "--yes"])).tasks).toMatchObject({ one_in: "board" });
    expect(boardHas(solo, "wombat")).toBe(false);
    expect((await solo.json(["task", "show", "1"])).task).toMatchObject({
      title: "(forgotten)",
      status: "done",
    });
  });
});
