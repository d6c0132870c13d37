// Git's settings redirect GitHub's addresses to a local repository, and a script stands in for yt-dlp.
import { chmodSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { MIB } from "../../../../src/guides/library/sources/limits.ts";
import { parseGitHubAddress } from "../../../../src/guides/library/sources/remote/github-address.ts";
import { runProgram } from "../../../../src/guides/library/sources/run-program.ts";
import { scratchFolder } from "../../../support/scratch.ts";
import {
  cleanEnv,
  commit,
  fileWith,
  fixture,
  folderWith,
  git,
  readAll,
  reading,
  readOne,
  repositoryWith,
} from "./support.ts";

afterEach(() => void vi.unstubAllEnvs());

describe("GitHub", () => {
  const SHOP = "https://github.com/Acme/shop";
  const BLOB = "https://github.com/acme/shop/blob";
  const told = (sources) => sources.map(({ address, sections }) => [address, sections[0].text]);

  function gitHub() {
    const site = scratchFolder();
    const shop = join(site, "Acme/shop.git");
    mkdirSync(shop, { recursive: true });
    repositoryWith(
      { "README.md": "Old.", "docs/set up [1].md": "Install.", "src/a.ts": "", "src/a.txt": "Data." },
      shop,
    );
    git(shop, "config", "uploadpack.allowFilter", "true");
    git(shop, "config", "uploadpack.allowAnySHA1InWant", "true");
    git(shop, "branch", "release/1");
    symlinkSync(fileWith("private.md", "Private."), join(shop, "docs/outside.md"));
    commit(shop, { "README.md": "New." });
    const settings = `[url "file://${site}/"]\ninsteadOf = https://github.com/\ninsteadOf = git@github.com:\n`;
    return { shop, env: cleanEnv({ HOME: folderWith({ ".gitconfig": settings }) }) };
  }

  test.each([SHOP, `${SHOP}/?tab=readme`, "git@github.com:Acme/shop.git", `${SHOP}/tree/main`])(
    "%s gives the README and docs, at addresses without a commit",
    async (address) => {
      const sources = await readAll(address, { env: gitHub().env });
      expect(told(sources)).toEqual([
        [`${BLOB}/HEAD/README.md`, "New."],
        [`${BLOB}/HEAD/docs/set%20up%20%5B1%5D.md`, "Install."],
      ]);
      expect(sources[0].type).toBe("repository");
    },
  );

  test("an address may name a folder, a file, a branch with a slash, or a commit", async () => {
    const { shop, env } = gitHub();
    const first = git(shop, "rev-parse", "HEAD~");
    const given = ["tree/main/src", "blob/release/1/README.md", `blob/${first}/README.md`];
    expect(
      told(
        await readAll(
          given.map((rest) => `${SHOP}/${rest}`),
          { env },
        ),
      ),
    ).toEqual([
      [`${BLOB}/HEAD/src/a.txt`, "Data."],
      [`${BLOB}/release/1/README.md`, "Old."],
      [`${BLOB}/HEAD/README.md`, "Old."],
    ]);
  });

  test("a repository, branch or path that is not there is named", async () => {
    const all = await readAll([`${SHOP}-2`, `${SHOP}/tree/nope`, `${SHOP}/blob/main/nope.md`], {
      env: gitHub().env,
    });
    expect(all.map(({ reason }) => reason)).toEqual([
      expect.stringMatching(/^git failed: .*shop-2/),
      "the repository has no such branch, tag or commit",
      "it holds nothing that the library takes",
    ]);
  });

  test("the clone has one commit and no code, and goes when its reader stops early", async () => {
    const temporary = scratchFolder();
    const sources = reading(SHOP, { env: gitHub().env });
    vi.stubEnv("TMPDIR", temporary);
    await sources.next();
    vi.unstubAllEnvs();
    const clone = join(temporary, readdirSync(temporary)[0]);
    expect(git(clone, "rev-list", "--count", "HEAD")).toBe("1");
    expect(git(clone, "rev-list", "--objects", "--missing=print", "HEAD").match(/^\?/gm)).toHaveLength(2);
    await sources.return();
    expect(readdirSync(temporary)).toEqual([]);
  });

  test.each([`${SHOP}/issues/1`, "https://github.com/topics/git", "https://github.com.example/a/b"])(
    "%s is no repository",
    (address) => expect(parseGitHubAddress(address)).toBeUndefined(),
  );
});

describe("YouTube", () => {
  const WATCH = "https://www.youtube.com/watch?v=abcdefghijk";

  function standIn(video) {
    const folder = folderWith({
      "yt-dlp": `#!/bin/sh
        echo "$*" >> "$0.calls"
        case "$*" in
          *--dump-single-json*) cat "$0.json" || { echo "ERROR: Video unavailable" >&2; exit 1; } ;;
          *) cp "${fixture("rolling.vtt")}" subtitles.en.vtt ;;
        esac`,
      ...(video && { "yt-dlp.json": JSON.stringify({ title: "Leases", ...video }) }),
    });
    chmodSync(join(folder, "yt-dlp"), 0o755);
    const calls = () => readFileSync(join(folder, "yt-dlp.calls"), "utf8").trim().split("\n");
    return { env: cleanEnv({ PATH: `${folder}:${process.env.PATH}` }), calls };
  }

  test("a video gives its subtitles by chapter, under one address however it is linked", async () => {
    const { env, calls } = standIn({
      channel: "Example Talks",
      upload_date: "20240502",
      automatic_captions: { en: [] },
      chapters: [
        { start_time: 0, title: "Expiry" },
        { start_time: 4, title: "Advice" },
      ],
    });
    const links = [
      "https://youtu.be/abcdefghijk?t=5",
      `${WATCH}&list=x`,
      "https://m.youtube.com/shorts/abcdefghijk",
    ];
    expect(await readOne(links, { env })).toEqual({
      type: "video",
      address: WATCH,
      title: "Leases",
      author: "Example Talks",
      published: "2024-05-02",
      sections: [
        { headings: ["Expiry"], locator: "0:00", text: "leases expire after thirty seconds" },
        { headings: ["Advice"], locator: "0:04", text: "so renew them" },
      ],
    });
    expect(calls().filter((call) => call.includes("--skip-download"))).toHaveLength(6);
  });

  test.each([
    [
      "--write-subs --sub-langs ja",
      { language: "ja", subtitles: { en: [], ja: [] }, automatic_captions: { ja: [] } },
    ],
    [
      "--write-auto-subs --sub-langs ja-orig",
      { subtitles: { en: [] }, automatic_captions: { en: [], "ja-orig": [] } },
    ],
    ["--write-subs --sub-langs de", { subtitles: { live_chat: [], de: [] } }],
  ])("the spoken language comes first: %s", async (flags, video) => {
    const { env, calls } = standIn(video);
    await readOne(WATCH, { env });
    expect(calls()[1]).toContain(flags);
  });

  test("each failure has its own reason", async () => {
    const reason = async (address, env) => (await readOne(address, { env })).reason;
    expect(await reason(WATCH, cleanEnv({ PATH: "" }))).toBe("yt-dlp is not installed");
    expect(await reason(WATCH, standIn().env)).toBe("yt-dlp failed: Video unavailable");
    expect(await reason(WATCH, standIn({}).env)).toBe("the video has no subtitles");
    expect(await reason("https://youtube.com/playlist?list=x", standIn({}).env)).toBe(
      "it is not the address of one video",
    );
  });
});

describe("a program's bounds", () => {
  const run = (script, limits) =>
    runProgram("sh", ["-c", script], {
      env: cleanEnv(),
      cwd: scratchFolder(),
      deadlineMs: 60_000,
      next: "",
      ...limits,
    });

  test("it is stopped at its deadline, though a helper holds its output open", async () => {
    await expect(run("sleep 600 & wait", { deadlineMs: 100 })).rejects.toThrow("sh did not finish in");
  });

  test("it is stopped once it has written too much", async () => {
    const script = `head -c ${2 * MIB} /dev/zero > pack; sleep 600`;
    await expect(run(script, { bytes: MIB })).rejects.toThrow("what sh fetches is larger than 1 MiB");
  });
});
