import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readBookmarks } from "../../../../src/guides/library/sources/formats/bookmarks.ts";
import { readTranscript } from "../../../../src/guides/library/sources/formats/transcript.ts";
import { optionalProgram } from "../../../support/programs.ts";
import {
  cleanEnv,
  contentOf,
  fileWith,
  fixture,
  fixtureText,
  readAll,
  readOne,
  readSaved,
} from "./support.ts";

describe("PDF", () => {
  test("a paper gives its paragraphs with page numbers, and its printed title", async () => {
    const { sections, ...paper } = await readOne(fixture("paper.pdf"));
    expect(paper).toMatchObject({
      type: "paper",
      title: "Leases for Workers That Stall",
      author: "Platform team",
    });
    expect(sections.slice(1).map(({ headings, locator, text }) => [headings, locator, text])).toEqual([
      [
        ["Abstract"],
        "page 1",
        "A lease that expires lets a second worker take the job. Fencing keeps the first one out.",
      ],
      [
        ["1 Introduction"],
        "page 1",
        "Workers stall for many reasons.\n\nClocks drift too, by 3 ms a minute.",
      ],
      [[], "page 3", "The café’s queue lost no job."],
      [["4 Conclusion"], "page 3", "Use a fence with every lease."],
    ]);
  });

  test("a scan, a locked paper and half a download each say what is wrong", async () => {
    expect(await readOne(fixture("scan.pdf"))).toMatchObject({
      sections: [],
      noTextReason: { next: expect.stringContaining("ocrmypdf") },
    });
    expect((await readOne(fixture("locked.pdf"))).reason).toBe("it needs a password");
    const half = readFileSync(fixture("paper.pdf")).subarray(0, 900);
    expect((await readSaved("half.pdf", half)).reason).toMatch(/^it is not a valid PDF/);
  });
});

describe("transcripts", () => {
  const passages = async (path) => (await readOne(path)).sections.map(({ locator, text }) => [locator, text]);

  test("WebVTT gives passages with times and speakers, and keeps what is really repeated", async () => {
    expect(await readOne(fixture("talk.vtt"))).toMatchObject({ type: "video", title: "talk" });
    expect(await passages(fixture("talk.vtt"))).toEqual([
      ["0:01", "Host: Welcome to the café & its queue. Guest: No. No."],
      ["12:05", "A lease ends when age > limit."],
      ["1:02:03", "Thanks."],
    ]);
  });

  test("SRT loses its styling, and keeps other angle brackets", async () => {
    expect(await passages(fixture("talk.srt"))).toEqual([
      ["0:01", "Welcome to the café."],
      ["12:05", "Retry while a < b, with a Map<string>."],
    ]);
  });

  test("rolling captions say each line once", async () => {
    expect(await passages(fixture("rolling.vtt"))).toEqual([
      ["0:00", "leases expire after thirty seconds so renew them"],
    ]);
  });

  test("cues that are typed loosely are still cues", async () => {
    const text =
      "WEBVTT\n00:01.000-->00:02.000\none\n00:02.000  -->  00:03.000\nposition: two\n \n3\n00:03.000 --> 00:04.000\nthree";
    expect(await passages(fileWith("loose.srt", text))).toEqual([["0:01", "one position: two three"]]);
  });

  test("a bad time is named, and so is a file without cues", async () => {
    const bad = fixtureText("talk.srt").replace("00:12:09,000", "soon");
    expect((await readSaved("a.srt", bad)).reason).toBe(
      "it has a time that is not valid: 00:12:05,500 --> soon",
    );
    expect((await readSaved("a.vtt", "Just words")).reason).toBe("it has no subtitles with times");
  });

  test("every line comes once and in order, whether or not the captions roll", async () => {
    const time = (seconds) => new Date(seconds * 1000).toISOString().slice(11, 23);
    const lengths = fc.array(fc.integer({ min: 1, max: 90 }), { minLength: 1, maxLength: 30 });
    await fc.assert(
      fc.asyncProperty(
        lengths,
        fc.nat(3),
        fc.constantFrom("WEBVTT\n\n", ""),
        async (seconds, rolled, header) => {
          const lines = seconds.map((_, index) => `line ${index}`);
          let now = 0;
          const cues = seconds.map((length, index) => {
            now += length;
            const shown = lines.slice(Math.max(0, index - rolled), index + 1);
            return [index + 1, `${time(now - length)} --> ${time(now)}`, ...shown].join("\n");
          });
          const { sections } = await readTranscript(contentOf(header + cues.join("\n\n")));
          expect(sections.map(({ text }) => text).join(" ")).toBe(lines.join(" "));
        },
      ),
    );
  });
});

describe("bookmarks", () => {
  test("each post is a source, whole and with its links expanded", async () => {
    expect(await readAll(fixture("bookmarks.json"))).toMatchObject([
      {
        type: "bookmark",
        address: "https://x.com/i/status/1800000000000000001",
        author: "Example Engineering (@example_eng)",
        published: "2024-06-10T08:00:00.000Z",
        tags: ["queues"],
        sections: [
          { headings: [], text: "Leases & fences at the café: https://example.com/leases?cost=$& #queues" },
          { headings: ["Quoted post by Example Engineering (@example_eng)"], text: "Locks never expire." },
        ],
      },
      {
        title: "A long post, whole. See https://example.com/more",
        author: undefined,
        sections: [{ text: "A long post, whole.\n\nSee https://example.com/more" }],
      },
    ]);
  });

  test("fields that say post are read as those that say tweet", () => {
    const page = fixtureText("bookmarks.json");
    const renamed = page.replaceAll("tweet", "post");
    const [quoting, long] = readBookmarks(contentOf(renamed));
    expect([quoting.sections[1].text, long.title]).toEqual([
      "Locks never expire.",
      "A long post, whole. See https://example.com/more",
    ]);
    expect([quoting, long]).toEqual(readBookmarks(contentOf(page)));
    expect(() => readBookmarks(contentOf(renamed.slice(0, 300)))).toThrow("it is not valid JSON");
    expect(readBookmarks(contentOf(renamed.replace('"https://t.co/abc"', "null")))).toHaveLength(2);
  });

  test("pages may overlap, and the last may be empty", async () => {
    const page = fixtureText("bookmarks.json");
    expect(
      await readAll(fileWith("all.json", `[${page}, ${page}, {"meta": {"result_count": 0}}]`)),
    ).toHaveLength(2);
  });

  test("a damaged export is named, even in a folder", async () => {
    const path = fileWith("cut.json", fixtureText("bookmarks.json").slice(0, 300));
    expect((await readOne(`${path}/..`)).reason).toBe("it is not valid JSON");
    const rounded = fixtureText("bookmarks.json").replace('"1800000000000000001"', "1800000000000000001");
    expect((await readSaved("a.json", rounded)).reason).toBe(
      "its field data.0.id is not as the API gives it",
    );
  });

  test("any text comes back as it was written", () => {
    fc.assert(
      fc.property(
        fc.string({ unit: fc.constantFrom("&", "<", ">", "amp;", "lt;", "库", "$1"), minLength: 1 }),
        (text) => {
          const escaped = text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
          const [post] = readBookmarks(contentOf(JSON.stringify({ data: [{ id: "1", text: escaped }] })));
          expect(post.sections[0].text).toBe(text);
        },
      ),
    );
  });
});

describe("images", () => {
  const withTesseract = test.runIf(optionalProgram("tesseract"));

  withTesseract.each([
    ["sign.png", "image/png"],
    ["sign.jpg", "image/jpeg"],
  ])("%s gives its text and its bytes", async (name, mediaType) => {
    expect(await readOne(fixture(name))).toMatchObject({
      type: "image",
      sections: [{ text: "Restart the billing worker" }],
      image: { mediaType, bytes: readFileSync(fixture(name)) },
    });
  });

  withTesseract("one without text, or cut short, says why it has no sections", async () => {
    expect((await readOne(fixture("blank.png"))).noTextReason.reason).toBe("tesseract found no text in it");
    const cut = readFileSync(fixture("sign.png")).subarray(0, 100);
    expect((await readSaved("cut.png", cut)).noTextReason.reason).toMatch(/^tesseract failed: /);
  });

  test("without tesseract there are still the bytes, and their type is not taken from the name", async () => {
    const path = fileWith("photo.PNG", readFileSync(fixture("sign.jpg")));
    expect(await readOne(path, { env: cleanEnv({ PATH: "" }) })).toMatchObject({
      sections: [],
      image: { mediaType: "image/jpeg" },
      noTextReason: { reason: "tesseract is not installed" },
    });
  });

  test("text under an image's name never reaches tesseract, which would open the paths in it", async () => {
    expect((await readSaved("list.png", `${fixture("sign.png")}\n`)).reason).toMatch(/^it is not a PNG/);
  });
});
