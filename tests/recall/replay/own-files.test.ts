import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findRepository } from "../../../src/core/git/repository.ts";
import { OwnFiles } from "../../../src/recall/replay/own-files.ts";
import { boardSandbox } from "../../support/sandbox.ts";

test("ignored files are found among paths at which git gives up, and under their redacted names", () => {
  const { box, repo } = boardSandbox({ "src/app.js": "", "kept.log": "" });
  box.commit(repo, { ".gitignore": "*.log\ndist/\ndana@example.com\n" });
  symlinkSync("src", join(repo, "linked"));
  const files = new OwnFiles(findRepository(repo, box.env));
  const paths = [
    "linked/a.js",
    "a b.log",
    "kept.log",
    "src/new.js",
    "linked/b.js",
    "dist/é.js",
    ":(odd).log",
  ];
  for (const path of paths) files.noteEdit(path, path);
  files.noteEdit("dana@example.com", "<email>");
  expect([...paths, "<email>"].filter((name) => files.isIgnored(name))).toEqual([
    "a b.log",
    "dist/é.js",
    ":(odd).log",
    "<email>",
  ]);
});
