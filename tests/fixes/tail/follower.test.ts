import {
  appendFileSync,
  copyFileSync,
  renameSync,
  rmSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { LogFollower } from "../../../src/fixes/tail/follower.ts";
import { scratchFolder, writeFiles } from "../../support/scratch.ts";

const textsOf = (batches) => batches.flatMap(({ entries }) => entries.map(({ lines }) => lines.join("\n")));

test("through any writes, rotations, truncations and restarts, each entry comes once, whole and in order", () => {
  const step = fc.constantFrom(
    "write",
    "write",
    "write in halves",
    "poll",
    "quiet poll",
    "rename",
    "copy and truncate",
    "restart",
  );
  fc.assert(
    fc.property(fc.array(step, { maxLength: 25, size: "max" }), (steps) => {
      const path = join(scratchFolder(), "app.log");
      const [written, read] = [[], []];
      let position;
      let follower = new LogFollower(path, position);
      const take = (generator) => {
        const batches = [...generator];
        read.push(...textsOf(batches));
        position = batches.at(-1)?.position ?? position;
      };
      const poll = (isQuiet = false) => take(follower.catchUp(isQuiet));
      const entry = () => `${written[written.push(`Error: 错误 ${written.length}\n    at f (a.js)`) - 1]}\n`;
      // Polls are far more frequent than rotations, so the follower has polled this file at least once.
      const rotate = (how) => {
        appendFileSync(path, entry());
        poll();
        appendFileSync(path, entry());
        poll(true);
        poll(true);
        appendFileSync(path, entry());
        how(`${path}.${written.length}`);
      };
      const actions = {
        write: () => appendFileSync(path, entry()),
        "write in halves": () => {
          const bytes = Buffer.from(entry());
          appendFileSync(path, bytes.subarray(0, 8));
          poll();
          appendFileSync(path, bytes.subarray(8));
        },
        poll,
        "quiet poll": () => poll(true),
        rename: () =>
          rotate((older) => {
            renameSync(path, older);
            writeFileSync(path, "");
          }),
        "copy and truncate": () =>
          rotate((older) => {
            copyFileSync(path, older);
            truncateSync(path);
          }),
        restart: () => {
          follower.close();
          follower = new LogFollower(path, position);
        },
      };
      for (const name of steps) actions[name]();
      take(follower.finish());
      follower.close();
      expect(read).toEqual(written);
    }),
    { numRuns: 300 },
  );
});

test("what was written to a log before it was deleted is still read", () => {
  const path = join(scratchFolder(), "app.log");
  const follower = new LogFollower(path, undefined);
  writeFileSync(path, "one\n");
  const first = [...follower.catchUp(false)];
  appendFileSync(path, "two");
  rmSync(path);
  writeFileSync(path, "three\n");
  expect(textsOf([...first, ...follower.finish()])).toEqual(["one", "two", "three"]);
  follower.close();
});

test.each([
  ["CRLF and a byte order mark", Buffer.from("\ufeffError: 一\r\n  at f\r\nnext")],
  ["CR", Buffer.from("Error: 一\r  at f\rnext")],
  ["a doubled CR", Buffer.from("Error: 一\r\r\n  at f\r\r\nnext")],
  ["big-endian UTF-16 with CR", Buffer.from("\ufeffError: 一\r  at f\rnext", "utf16le").swap16()],
  ["UTF-16", Buffer.from("\ufeffError: 一\r\n  at f\r\nnext", "utf16le")],
])("a log in %s reads as a clean one", (_, bytes) => {
  const path = join(scratchFolder(), "app.log");
  writeFileSync(path, bytes);
  const follower = new LogFollower(path, undefined);
  expect(textsOf([...follower.finish()])).toEqual(["Error: 一\n  at f", "next"]);
  follower.close();
});

test("wherever the writes are cut, any line ends give the same entries", () => {
  const lines = ["Error: 不 😀", "  at f", "", "  at g", "ਊ next", "last"];
  const property = fc.property(
    fc.constantFrom("\n", "\r\n", "\r"),
    fc.constantFrom<BufferEncoding>("utf8", "utf16le"),
    fc.array(fc.nat(100), { maxLength: 12 }),
    (lineEnd, encoding, cuts) => {
      const path = join(scratchFolder(), "app.log");
      const bytes = Buffer.from(`\ufeff${lines.join(lineEnd)}${lineEnd}`, encoding);
      const follower = new LogFollower(path, undefined);
      const ends = [...cuts.sort((a, b) => a - b), bytes.length];
      const read = ends.flatMap((end, index) => {
        appendFileSync(path, bytes.subarray(ends[index - 1] ?? 0, end));
        return textsOf([...follower.catchUp(false)]);
      });
      expect(read).toEqual(["Error: 不 😀\n  at f\n\n  at g", "ਊ next"]);
      expect(textsOf([...follower.catchUp(true)])).toEqual(["last"]);
      follower.close();
    },
  );
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test("after two rotations in its absence it reads every file, also a new one with the same bytes", () => {
  const path = join(scratchFolder(), "app.log");
  writeFileSync(path, "same\n");
  const first = new LogFollower(path, undefined);
  const { position } = [...first.finish()].at(-1);
  first.close();
  renameSync(path, `${path}.2`);
  utimesSync(`${path}.2`, 1, 1);
  writeFiles(dirname(path), {
    "app.log.1": "between\n",
    "app-worker.log": "another log\n",
    "app.log": "same\n",
  });
  const second = new LogFollower(path, position);
  expect(textsOf([...second.finish()])).toEqual(["between", "same"]);
  second.close();
});

test("a writer that has not yet opened the new file is still followed in the old one", () => {
  const path = join(scratchFolder(), "app.log");
  const follower = new LogFollower(path, undefined);
  writeFileSync(path, "one\n");
  const batches = [...follower.catchUp(false)];
  renameSync(path, `${path}.1`);
  writeFileSync(path, "");
  batches.push(...follower.catchUp(false));
  appendFileSync(`${path}.1`, "two\n");
  appendFileSync(path, "three\n");
  expect(textsOf([...batches, ...follower.finish()])).toEqual(["one", "two", "three"]);
  follower.close();
});
