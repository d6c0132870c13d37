import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { addPost, feed } from "../../../coord/agents/posts.ts";
import { sendMessage } from "../../../coord/mail.ts";
import { startSharing, stopSharing } from "../../../coord/membership.ts";
import { claimTask } from "../../../coord/tasks/claims.ts";
import { editTask } from "../../../coord/tasks/edit.ts";
import { mergeTasksFromFiles } from "../../../coord/tasks/merge-from-files.ts";
import { finishTask, updateTask } from "../../../coord/tasks/status-changes.ts";
import { DAY } from "../../../src/core/time/duration.ts";
import { tidyBoard } from "../../../src/fixes/cleanup/tidy-board.ts";
import { backupRecord } from "../../../src/knowledge/model/backup-records.ts";
import { agentCalled } from "../../../src/work/agents/others.ts";
import { engines, openForSuite, tablesWith } from "../../support/engines.ts";
import { actor, joinProject } from "../../support/events.ts";
import { newList } from "./support.ts";

/** A word that no other test's rows have. */
const newSecret = () => `zq${randomUUID().replace(/[^a-f]/g, "")}x`;

async function aMomentLater() {
  await sleep(15);
  const moment = new Date().toISOString();
  await sleep(15);
  return moment;
}

function asFile({ uid, number, fileName, title, description, priority, issue, after, log }) {
  const fields = { title, description, priority, issue, after };
  return { uid, number, fileName, fields, log: log.map((line) => ({ ...line, agentId: null })) };
}

for (const engine of engines) {
  describe.runIf(engine.available)(engine.name, () => {
    const { db, knowledge } = openForSuite(engine);

    async function team() {
      const list = await newList(knowledge);
      return { list, east: await list.member("east"), west: await list.member("west"), secret: newSecret() };
    }

    async function expectNowhere(secret, ...members) {
      for (const member of members) await member.sync();
      expect(await tablesWith(db, secret)).toEqual([]);
      for (const member of members) expect(member.filesWith(secret)).toEqual([]);
    }

    describe("forget", () => {
      test("a task becomes a cancelled stub, its holder is told, and its text is nowhere", async () => {
        const { list, east, west, secret } = await team();
        await east.add(`Rotate ${secret}`, {
          description: `It is ${secret}`,
          issue: `https://x.example/${secret}`,
        });
        await east.add("Deploy", { after: [1] });
        await east.edit(1, { description: `Still ${secret}`, priority: "high" });
        await west.claim(1);
        await east.sync();
        sendMessage(east.board, "east", agentCalled(east.board, "west@west").id, `T-001 needs ${secret}`);
        addPost(east.board, east.agent, `Working on Rotate ${secret}`);
        addPost(east.board, east.agent, "Lunch");
        await east.sync();
        await west.sync();
        const { uid } = west.task(1);
        west.board.run(
          "INSERT INTO investigations (task_uid, symptom, scope) VALUES (?, ?, '{}')",
          uid,
          secret,
        );

        const open = [{ id: "T-001", holder: "west@west", isCancelled: true }];
        expect(await list.preview({ number: 1 })).toEqual({
          tasks: 1,
          lines: 3,
          messages: 2,
          plans: 0,
          open,
        });
        expect(await tablesWith(db, secret)).toEqual(
          expect.arrayContaining(["tasks", "task_log", "task_messages"]),
        );
        expect(west.filesWith(secret)).not.toEqual([]);

        await list.forget({ uid });
        await expectNowhere(secret, east, west);
        for (const member of [east, west, await list.member("new")]) {
          const stub = { title: "(forgotten)", priority: "high", cancelled: true, holderId: null };
          expect(member.task(1)).toMatchObject(stub);
          expect(member.task(2)).toMatchObject({ title: "Deploy", after: [uid] });
          expect(feed(member.board, 9).map(({ text }) => text)).toEqual(["Lunch"]);
        }
        expect(west.mail()).toEqual([expect.stringMatching(/cancelled T-001.*Stop your work/)]);
        const [entry] = await knowledge.audit({ scopeIds: [list.projectId], limit: 1 });
        expect(entry).toMatchObject({ action: "forgot", subject: "task T-001" });
        expect(editTask(east.board, east.agent, 1, { title: "Again" }).kind).toBe("forgotten");
      });

      test("a holder's late done, a task file and a board that starts over bring nothing back", async () => {
        const { list, east, west, secret } = await team();
        await east.add(`Rotate ${secret}`);
        await west.claim(1);
        const file = asFile(west.task(1));
        finishTask(west.board, 1, { agent: west.agent, reason: `It was ${secret}` });
        addPost(west.board, west.agent, `T-001 was ${secret}`);
        await list.forget({ number: 1 });
        await expectNowhere(secret, west, east);
        expect(west.task(1)).toMatchObject({ cancelled: true });
        expect(west.mail().join()).toContain("It was forgotten, with what you wrote");

        file.log.push({
          ...file.log[0],
          id: "fromfile",
          kind: "edited",
          edit: { title: secret },
          reason: secret,
        });
        mergeTasksFromFiles(east.board, [file]);
        stopSharing(east.board);
        startSharing(east.board, { isByVariable: false });
        await expectNowhere(secret, east, west);
        expect(west.task(1).log.map(({ id }) => id)).toContain("fromfile");
      });

      test("a board that no longer shares erases its copy when it syncs fixes", async () => {
        const { list, east, west, secret } = await team();
        await east.add(`Rotate ${secret}`);
        await west.sync();
        stopSharing(west.board);
        claimTask(west.board, west.agent, 1, { reason: `Only here: ${secret}` });
        await list.forget({ number: 1 });
        await west.syncFixes();
        expect(west.filesWith(secret)).toEqual([]);
        expect(west.mail()).toEqual([expect.stringContaining("Stop your work")]);

        startSharing(west.board, { isByVariable: false });
        await expectNowhere(secret, west, east);
        expect(
          east
            .task(1)
            .log.map(({ kind }) => kind)
            .sort(),
        ).toEqual(["added", "cancelled", "claimed"]);
        expect(east.task(1).cancelled).toBe(true);
      });

      test("a clone that reads a task's file only after the tombstone gets a cancelled stub", async () => {
        const { list, east, west, secret } = await team();
        stopSharing(west.board);
        await east.add(`Rotate ${secret}`);
        await list.forget({ number: 1 });
        await west.syncFixes();
        mergeTasksFromFiles(west.board, [asFile(east.task(1))]);
        expect(west.task(1).cancelled).toBe(true);
        await west.syncFixes();
        expect(west.filesWith(secret)).toEqual([]);
      });

      test("the tombstone selects nothing for an older board", async () => {
        const { list, east } = await team();
        await east.add("One");
        await list.forget({ span: {} });
        const { tombstones } = await knowledge.join({ boardId: "b", name: east.target.name, roots: [] });
        expect(tombstones).toMatchObject([{ selection: null, fixIds: [] }]);
      });

      test("importing the same plan again adds and restores nothing, and a changed one still applies", async () => {
        const { list, east, west, secret } = await team();
        const plan = `# Launch\n- [ ] Rotate ${secret}\n- [ ] Deploy\n`;
        await east.import(plan);
        await list.forget({ number: 1 });
        expect((await west.import(plan)).added).toEqual([]);
        await expectNowhere(secret, east, west);
        await east.import(`${plan}- [ ] Announce\n`);
        expect(east.titles()).toEqual(["(forgotten)", "Deploy", "Announce"]);
      });

      test("a span of time erases what was written then, sent or not, and cancels nothing", async () => {
        const { list, east, west, secret } = await team();
        await east.add("Old", { description: "Harmless" });
        await east.add("Older");
        await west.claim(2);
        const since = await aMomentLater();
        await east.edit(1, { description: `Use ${secret}` });
        await east.add(`New ${secret}`);
        const file = asFile(east.task(3));
        await west.claim(3);
        finishTask(west.board, 2, { agent: west.agent, reason: `With ${secret}` });
        addPost(west.board, west.agent, `Unsent ${secret}`);
        await aMomentLater();

        const id = randomUUID();
        expect((await list.forget({ span: { since } }, id)).open).toEqual([
          { id: "T-001", holder: null, isCancelled: false },
          { id: "T-003", holder: "west@west", isCancelled: false },
        ]);
        await expectNowhere(secret, west, east);
        expect(east.task(1)).toMatchObject({ title: "Old", description: "", status: "todo" });
        expect(east.task(2)).toMatchObject({ status: "done", cancelled: false });
        expect(west.task(3)).toMatchObject({ title: "(forgotten)", holderId: west.agent.id });
        expect(west.mail()).toEqual([expect.stringContaining("You still hold it")]);

        const clone = await list.member("clone");
        stopSharing(clone.board);
        mergeTasksFromFiles(clone.board, [file]);
        expect(clone.task(3).title).toBe("(forgotten)");

        await east.edit(3, { title: "Renamed" });
        await list.forget({ span: { since } }, id);
        await west.finish(3, "Written afterwards");
        expect((await list.member("new")).task(3)).toMatchObject({ title: "Renamed", status: "done" });
        expect(west.task(3).log.at(-1).reason).toBe("Written afterwards");
      });

      test("a machine's name erases only what that machine wrote", async () => {
        const { list, east, west, secret } = await team();
        await east.add("By east");
        await west.add(`By west ${secret}`);
        await west.claim(1);
        await west.finish(1, secret);
        await east.claim(2);
        await east.finish(2, "Stays");
        await list.forget({ span: { host: "WEST" } });
        await expectNowhere(secret, east, west);
        expect(east.titles()).toEqual(["By east", "(forgotten)"]);
        expect(west.task(2).log.at(-1).reason).toBe("Stays");
      });

      test("a whole project loses its tasks' texts, plans, posts and rosters, and its boards carry on", async () => {
        const { list, east, west, secret } = await team();
        const other = await team();
        await other.east.add("Another project's");
        await east.import(`# ${secret}\n- [ ] One ${secret}\n- [ ] Two\n`);
        addPost(east.board, east.agent, secret);
        await east.sync();
        await west.sync();
        expect(await list.forget({ span: {} })).toMatchObject({ tasks: 2, messages: 1, plans: 1 });
        const rosters = "SELECT agents FROM task_boards WHERE project_id = $1 AND agents IS NOT NULL";
        expect(await db.query(rosters, [list.projectId])).toEqual([]);
        await expectNowhere(secret, east, west);
        expect(await db.query(rosters, [list.projectId])).toHaveLength(2);
        await west.add("Afterwards");
        expect(west.titles()).toEqual(["(forgotten)", "(forgotten)", "Afterwards"]);
        expect((await other.list.member("new")).titles()).toEqual(["Another project's"]);
      });
    });

    describe("retention", () => {
      async function pruneAll() {
        while (await knowledge.prune({ isRoutine: false, actor }));
      }

      test("an old finished task loses its texts in the list, and boards keep theirs", async () => {
        const { list, east, west, secret } = await team();
        const plan = `- [ ] Old ${secret}\n- [ ] Old and open\n- [ ] Recent\n`;
        await east.import(plan);
        for (const number of [1, 3]) {
          await east.claim(number);
          await east.finish(number, number === 1 ? secret : "Fine");
        }
        await west.sync();
        const age = "UPDATE tasks SET logged_ms = logged_ms - $2 WHERE project_id = $1 AND number < 3";
        await db.query(age, [list.projectId, 366 * DAY]);
        expect(await knowledge.prunable({})).toMatchObject({ tasks: 1 });
        await pruneAll();
        expect(await tablesWith(db, secret)).toEqual([]);
        expect(await knowledge.prunable({})).toMatchObject({ tasks: 0 });

        const fresh = await list.member("new");
        expect(fresh.titles()).toEqual(["(expired)", "Old and open", "Recent"]);
        expect(fresh.task(1).status).toBe("done");
        stopSharing(west.board);
        startSharing(west.board, { isByVariable: false });
        await west.sync();
        expect(west.task(1).title).toBe(`Old ${secret}`);
        expect(west.task(1).log.at(-1).reason).toBe(secret);
        expect(await tablesWith(db, secret)).toEqual([]);

        expect((await fresh.import(plan)).added).toEqual([]);
        await pruneAll();
        expect(await tablesWith(db, secret)).toEqual([]);
      });

      test("posts, and the roster of a board that is long gone, go after 30 days", async () => {
        const { list, east, west, secret } = await team();
        addPost(east.board, east.agent, secret);
        await east.sync();
        const inProject = [list.projectId];
        await db.query(
          "UPDATE task_messages SET at = at - interval '31 days' WHERE project_id = $1",
          inProject,
        );
        await db.query(
          `UPDATE task_boards SET renewed_ms = renewed_ms - ${31 * DAY} WHERE project_id = $1 AND machine = 'east'`,
          inProject,
        );
        addPost(west.board, west.agent, "Recent");
        await west.sync();
        expect(await knowledge.prunable({})).toMatchObject({ messages: 1, rosters: 1 });
        await pruneAll();
        const fresh = await list.member("new");
        expect(feed(fresh.board, 9).map(({ text }) => text)).toEqual(["Recent"]);
        expect(agentCalled(fresh.board, "east@east")).toBeUndefined();
        await east.sync();
        await fresh.sync();
        expect(agentCalled(fresh.board, "east@east")).toBeDefined();
      });

      test("a board's tidying deletes another board's old agent, but not while it has a recent post", async () => {
        const { list, east, west } = await team();
        await list.member("silent");
        addPost(west.board, west.agent, "Recent");
        await west.sync();
        await east.sync();
        east.board.run("UPDATE agents SET seen_at = seen_at - ? WHERE remote IS NOT NULL", 100 * DAY);
        tidyBoard(east.board);
        expect(feed(east.board, 9)).toMatchObject([{ agent: "west@west", text: "Recent" }]);
        expect(agentCalled(east.board, "silent@silent")).toBeUndefined();
      });
    });

    describe("backups", () => {
      test("a restore brings tasks, logs and plans, once, and a holder keeps its claim", async () => {
        const { list, east, west } = await team();
        await east.import("- [ ] One\n- [ ] Two\n");
        await west.claim(2);
        const records = await list.backup();
        expect(records.map((record) => backupRecord.parse(record))).toEqual(records);

        const copy = await newList(knowledge);
        expect((await copy.restore(records)).list).toEqual({ tasks: 2, renumbered: 0, unheeded: [] });
        const numberOf = () =>
          db.query("SELECT change_number FROM task_lists WHERE project_id = $1", [copy.projectId]);
        const before = await numberOf();
        expect((await copy.restore(records)).list.tasks).toBe(0);
        expect(await numberOf()).toEqual(before);
        expect(await copy.backup()).toEqual(records);

        const fresh = await copy.member("new");
        expect((await fresh.import("- [ ] One\n- [ ] Two\n")).added).toEqual([]);
        expect((await fresh.decide(() => claimTask(fresh.board, fresh.agent, 2, {}))).kind).toBe("held");
        west.target.projectId = copy.projectId;
        await west.finish(2, "Done after the restore");
        await fresh.sync();
        expect(fresh.task(2).status).toBe("done");
      });

      test("a live list keeps its numbers and its later changes, and its boards get the rest", async () => {
        const [old, live] = [await team(), await team()];
        for (const title of ["A", "B", "C"]) await old.east.add(title);
        await live.east.add("Live");
        const records = await old.list.backup();
        for (const record of records) await live.list.restore([record]);
        await live.west.edit(2, { title: "B, edited" });
        await live.list.restore(records);
        await live.east.sync();
        expect(live.east.titles()).toEqual(["Live", "B, edited", "C", "A"]);
        expect(live.east.task(4).filedAs).toBe(1);
      });

      test("an older backup brings no forgotten text back, here or where a newer one was restored", async () => {
        const { list, east, secret } = await team();
        await east.import(`- [ ] Rotate ${secret}\n- [ ] Deploy\n`);
        const older = await list.backup();
        await list.forget({ number: 1 });
        const newer = await list.backup();
        await list.restore(older);
        const copy = await newList(knowledge);
        await copy.restore(newer.filter(({ kind }) => kind === "tombstone"));
        await copy.restore(older);
        await expectNowhere(secret, east);
        expect((await copy.member("new")).titles()).toEqual(["(forgotten)", "Deploy"]);
      });

      test("a backup's erasure deletes nothing that is here, and is reported", async () => {
        const { list, east } = await team();
        await east.add("Kept here");
        const copy = await newList(knowledge);
        await copy.restore(await list.backup());
        await list.forget({ number: 1 });
        expect((await copy.restore(await list.backup())).list.unheeded).toEqual(["T-001"]);
        expect((await copy.member("new")).titles()).toEqual(["Kept here"]);
      });

      test("tasks are dumped only if asked for, and only an admin restores them", async () => {
        const { list, east } = await team();
        await east.import("- [ ] One\n");
        const kinds = [];
        await knowledge.dump({ projectId: list.projectId }, async (page) => {
          kinds.push(...page.map(({ kind }) => kind));
        });
        expect(kinds).toEqual(["project"]);
        const copy = await newList(knowledge);
        await copy.restore(await list.backup(), { ...actor, isRestricted: true });
        expect(await copy.backup()).toEqual([]);
      });
    });

    describe("merging projects", () => {
      test("the lists become one, and claims, mail and erasures of both go on", async () => {
        const [from, into] = [await team(), await team()];
        await into.east.add("Ours");
        await into.east.claim(1);
        await from.west.import(`- [ ] Theirs\n- [ ] Rotate ${from.secret}\n`);
        await from.west.claim(1);
        await from.east.sync();
        sendMessage(from.east.board, "east", agentCalled(from.east.board, "west@west").id, "Not fetched yet");
        await from.east.sync();
        await from.list.forget({ number: 2 });
        updateTask(from.west.board, 1, { agent: from.west.agent, to: "doing", reason: "Waits on the board" });

        await knowledge.linkProject({ projectId: from.list.projectId, intoId: into.list.projectId, actor });
        await expect(from.west.sync()).rejects.toMatchObject({ code: "unknown_project" });
        const rival = into.west;
        expect((await rival.decide(() => claimTask(rival.board, rival.agent, 3, {}))).kind).toBe("held");
        from.west.target.projectId = into.list.projectId;
        await expectNowhere(from.secret, from.west, into.east);
        expect(from.west.mail()).toEqual(
          expect.arrayContaining([expect.stringContaining("is T-003 from now on"), "Not fetched yet"]),
        );
        await from.west.finish(3, "Done");
        await into.east.finish(1, "Done");
        expect(into.east.titles()).toEqual(["Ours", "(forgotten)", "Theirs"]);
        expect(into.east.task(3).log.map(({ reason }) => reason)).toContain("Waits on the board");
        expect(into.east.task(3)).toMatchObject({ status: "done", cancelled: false });
      });

      test("a task that both have, from a task file, stays one and stays forgotten", async () => {
        const [from, into] = [await team(), await team()];
        await from.east.add(`Rotate ${from.secret}`);
        mergeTasksFromFiles(into.east.board, [asFile(from.east.task(1))]);
        await into.east.sync();
        await from.list.forget({ number: 1 });
        await knowledge.linkProject({ projectId: from.list.projectId, intoId: into.list.projectId, actor });
        await expectNowhere(from.secret, into.east);
        expect(into.east.titles()).toEqual(["(forgotten)"]);
      });

      test("a project without a list takes the other's as it is", async () => {
        const { list, east } = await team();
        await east.add("Only");
        const { projectId } = await joinProject(knowledge);
        await knowledge.linkProject({ projectId: list.projectId, intoId: projectId, actor });
        east.target.projectId = projectId;
        await east.add("Next");
        expect(east.titles()).toEqual(["Only", "Next"]);
      });
    });
  });
}
