import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { checkBackup } from "../../../src/knowledge/backup-file/restore.ts";
import { writeBackup } from "../../../src/knowledge/backup-file/write.ts";
import { embedded, openForSuite } from "../../support/engines.ts";
import { failureEvent, fixEvent, joinProject } from "../../support/events.ts";
import { scratchFolder } from "../../support/scratch.ts";

const { knowledge } = openForSuite(embedded);
const progress = () => {};

beforeAll(async () => {
  await (await joinProject(knowledge)).push(failureEvent("größer 模块"), fixEvent("größer 模块", "npm ci"));
});

async function backup() {
  const folder = scratchFolder();
  const path = join(folder, "backup.jsonl");
  await writeBackup(knowledge, path, progress);
  function check(content) {
    writeFileSync(join(folder, "copy"), content);
    return checkBackup(join(folder, "copy"), progress).then(
      () => "whole",
      ({ code, message }) => `${code}: ${message}`,
    );
  }
  return { folder, path, bytes: readFileSync(path), check };
}

test("a file that is cut anywhere, or has any byte changed, is refused", async () => {
  const { bytes, check } = await backup();
  await fc.assert(
    fc.asyncProperty(fc.nat(bytes.length - 2), async (at) => {
      const changed = Buffer.from(bytes).fill(bytes[at] ^ 1, at, at + 1);
      for (const content of [bytes.subarray(0, at), changed])
        expect(await check(content)).toMatch(/^bad_backup/);
    }),
    { examples: [[bytes.lastIndexOf('"records":') + '"records":'.length]] },
  );
  expect(await check(gzipSync(bytes).subarray(0, -20))).toMatch(/^bad_backup/);
});

test("a copy that has been through an editor or gzip is whole", async () => {
  const { bytes, check } = await backup();
  const text = bytes.toString();
  const copies = [
    `\uFEFF${text.replaceAll("\n", "\r\n")}`,
    text.trimEnd(),
    `${text}\n\n`,
    Buffer.from(`\uFEFF${text}`, "utf16le"),
    gzipSync(bytes),
  ];
  for (const copy of copies) expect(await check(copy)).toBe("whole");
});

test("a newer format asks for an upgrade", async () => {
  const { bytes, check } = await backup();
  const newer = bytes.toString().replace('"waysign_backup":2', '"waysign_backup":3');
  expect(await check(newer)).toContain("has format 3");
});

test("it is the owner's alone, replaces only a backup, and only once it is whole", async () => {
  const { folder, path, bytes } = await backup();
  expect(statSync(path).mode & 0o077).toBe(0);
  const failing = { ...knowledge, dump: () => Promise.reject(new Error("away")) };
  await expect(writeBackup(failing, path, progress)).rejects.toThrow("away");
  expect([readdirSync(folder), readFileSync(path)]).toEqual([["backup.jsonl"], bytes]);

  writeFileSync(path, "my notes");
  await expect(writeBackup(knowledge, path, progress)).rejects.toMatchObject({ code: "bad_input" });
});
