import { execFileSync } from "node:child_process";
import { rmSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { writeFiles } from "../../../support/scratch.ts";
import { cleanEnv, commit, fileWith, folderWith, readAll, reading, repositoryWith } from "./support.ts";

async function found(folder, options = {}) {
  const all = await readAll(folder, options);
  return all.map(({ address, type, reason }) => `${relative(folder, address)}: ${reason ?? type}`);
}

test("a folder gives its sources by name, names the bad ones, and skips the rest", async () => {
  const folder = folderWith({
    "b.md": "b",
    "a/z.TXT": "z",
    "broken.pdf": "no PDF",
    "c.html": "c",
    "main.ts": "code",
    "package.json": '{"data": 1}',
    ".hidden.md": "hidden",
    ".obsidian/a.md": "hidden",
    "node_modules/a/README.md": "theirs",
    "cards/card.md": "own",
  });
  symlinkSync(folder, join(folder, "a/loop"));
  symlinkSync("self", join(folder, "self"));
  symlinkSync("b.md", join(folder, "twice.md"));
  symlinkSync("nowhere", join(folder, "gone.md"));
  execFileSync("mkfifo", [join(folder, "pipe.md")]);
  expect(await found(folder, { skipsFolder: (path) => path === join(folder, "cards") })).toEqual([
    "a/z.TXT: note",
    "b.md: note",
    "broken.pdf: it is not a valid PDF (Invalid PDF structure.)",
    "c.html: note",
    "gone.md: there is no such file or folder",
  ]);
});

test("each thing that is named and cannot be read has a reason and a next step", async () => {
  const cwd = folderWith({
    "a.docx": "",
    "data.json": "{}",
    "empty/x.bin": "",
    "cards/a.md": "a",
    "ok.md": "ok",
  });
  execFileSync("mkfifo", [join(cwd, "pipe.md")]);
  const given = [
    "missing",
    "a.docx",
    "data.json",
    "empty",
    "cards",
    "pipe.md",
    "",
    "ftp://example.com/a",
    "ok.md",
  ];
  const all = await readAll(given, { cwd, skipsFolder: (path) => path === join(cwd, "cards") });
  expect(all.map(({ reason }) => reason)).toEqual([
    "there is no such file or folder",
    "it is not a kind of file that the library takes",
    "it holds no bookmarks from X",
    "it holds nothing that the library takes",
    "it is part of the library",
    "it is not a regular file",
    "it is empty",
    "it is not a web address",
    undefined,
  ]);
  expect(all.filter(({ next }) => next)).toHaveLength(8);
});

test("every way to name a file gives one source, at its real path", async () => {
  const cwd = folderWith({ "my note.md": "a" });
  const path = join(cwd, "my note.md");
  symlinkSync(path, join(cwd, "link"));
  const given = ["link", "./my note.md", "~/my note.md", pathToFileURL(path).href, "."];
  expect(await readAll(given, { cwd, env: cleanEnv({ HOME: cwd }) })).toMatchObject([{ address: path }]);
});

test("nothing is read before it is asked for", async () => {
  const said = [];
  const sources = reading(folderWith({ "a.md": "a", "b.md": "b" }), {
    progress: (message) => said.push(message),
  });
  await sources.next();
  await sources.return();
  expect(said).toEqual(["Reading a.md"]);
});

test("a repository of code gives its README and docs", async () => {
  const folder = repositoryWith({
    ".gitignore": "docs/built\n",
    "README.md": "# Shop",
    "CONTRIBUTING.md": "Test first.",
    "LICENSE.md": "MIT",
    "requirements.txt": "flask",
    "docs/setup.rst": "Install.",
    "docs/deleted.md": "Gone.",
    "docs/logo.png": "",
    "docs/cards/own.md": "Own.",
    "docs/built/index.html": "Built.",
    "api/README": "The API.",
    "api/main.py": "",
    "api/page.py": "",
    "api/page.html": "A template.",
    "vendor/lib/README.md": "Theirs.",
  });
  symlinkSync(fileWith("private.md", "Private."), join(folder, "docs/outside.md"));
  commit(folder, {});
  rmSync(join(folder, "docs/deleted.md"));
  writeFiles(folder, { "docs/new.md": "Not committed." });
  const paths = ["README.md", "CONTRIBUTING.md", "api/README", "docs/new.md", "docs/setup.rst"];
  expect(await found(folder, { skipsFolder: (path) => path.endsWith("/cards") })).toEqual(
    paths.map((path) => `${path}: repository`),
  );
});

test("a repository of notes keeps them all, even with a script among them", async () => {
  const notes = { "README.md": "Notes", "2024/a.md": "a", "ideas.txt": "b", "private/c.md": "c" };
  const folder = repositoryWith({ ...notes, "sync.sh": "", ".gitignore": "private\n" });
  expect(await found(folder)).toEqual(
    Object.keys(notes)
      .sort()
      .map((path) => `${path}: note`),
  );
});

test("a repository inside a folder follows the same rule", async () => {
  const folder = folderWith({
    "a.md": "a",
    "shop/README.md": "Shop",
    "shop/src/x.txt": "x",
    "shop/src/x.go": "",
  });
  repositoryWith({}, join(folder, "shop"));
  expect(await found(folder)).toEqual(["a.md: note", "shop/README.md: repository"]);
});
