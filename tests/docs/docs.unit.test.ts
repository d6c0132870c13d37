import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { generatedPages } from "../../src/surfaces/cli/help/reference.ts";

const MANUAL = readdirSync("docs").flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : []));
const PAGES = ["README.md", "CHANGELOG.md", "CONTRIBUTING.md", ...MANUAL];

const read = (page) => readFileSync(page, "utf8");
const withoutCode = (text) => text.replace(/^```[\s\S]*?^```/gm, "");

function anchorsOf(page) {
  const headings = withoutCode(read(page)).match(/(?<=^#+ ).*/gm);
  return headings.map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

test("the generated pages are current", async () => {
  for (const [path, text] of Object.entries(await generatedPages()))
    expect(read(path), "run `npm run docs`").toBe(text);
});

test("every link between the pages leads somewhere", () => {
  const broken = PAGES.flatMap((page) =>
    [...withoutCode(read(page)).matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]+))?\)/g)].flatMap(
      ([link, file, anchor]) => {
        const target = file ? join(dirname(page), file) : page;
        return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor))
          ? []
          : `${page}: ${link}`;
      },
    ),
  );
  expect(broken).toEqual([]);
});

test("the README leads to every page", () => {
  expect(MANUAL.filter((page) => !read("README.md").includes(`](${page}`))).toEqual([]);
});

test("every source path that a page names exists", () => {
  const paths = (page) =>
    withoutCode(read(page)).match(/(?<=`)(?:src|coord|hooks|tests)\/[\w./-]*(?=`)/g) ?? [];
  const forContributors = ["CONTRIBUTING.md", "docs/architecture.md", "docs/decisions.md"];
  const isMissing = (path) => !existsSync(path) && !path.includes("acme");
  expect(forContributors.flatMap(paths).filter(isMissing)).toEqual([]);
});
