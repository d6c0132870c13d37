// Reads a YouTube video's subtitles as a source, through yt-dlp. The video itself is never downloaded.
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { isOnPath } from "../../../../core/system/program.ts";
import { tryParseJson } from "../../parse-json.ts";
import { bytesOf } from "../file.ts";
import { readTranscript } from "../formats/transcript.ts";
import { SUBTITLES } from "../limits.ts";
import type { ReadSourceOptions } from "../options.ts";
import { runProgram } from "../run-program.ts";
import type { LibrarySource } from "../source.ts";
import { UnreadableSource } from "../unreadable.ts";
import { inTemporaryFolder } from "./temporary-folder.ts";

const optionalText = z.nullish(z.string());
const tracks = z.nullish(z.record(z.string(), z.unknown()));
const video = z.object({
  title: z.string(),
  channel: optionalText,
  uploader: optionalText,
  upload_date: optionalText,
  language: optionalText,
  subtitles: tracks,
  automatic_captions: tracks,
  chapters: z.nullish(z.array(z.object({ start_time: z.number(), title: z.string() }))),
});

/**
 * The user's yt-dlp configuration is ignored, because it could ask for the video or change the output folder.
 */
const FLAGS = ["--ignore-config", "--no-playlist", "--skip-download", "--ignore-no-formats-error"];
const VIDEO_ID = /^[\w-]{11}$/;
/** The suffix that yt-dlp gives to automatic captions in the original language, as in "en-orig". */
const ORIGINAL = "-orig";
const INFORMATION_FILE = "video.json";
const OR_TRANSCRIPT = "add a transcript of it as a VTT or SRT file";

export function readYouTube(given: URL, { env, progress }: ReadSourceOptions): AsyncGenerator<LibrarySource> {
  const address = `https://www.youtube.com/watch?v=${videoIdOf(given)}`;
  if (!isOnPath("yt-dlp", env))
    throw new UnreadableSource("yt-dlp is not installed", `Install yt-dlp, or ${OR_TRANSCRIPT}.`);
  progress?.(`Fetching the subtitles of ${address}`);

  return inTemporaryFolder(async function* (cwd) {
    const call = {
      ...SUBTITLES,
      env,
      cwd,
      next: `Check the address and update yt-dlp, or ${OR_TRANSCRIPT}.`,
    };
    const json = await runProgram("yt-dlp", [...FLAGS, "--dump-single-json", "--", address], call);
    const facts = video.safeParse(tryParseJson(json)).data;
    if (!facts) throw new UnreadableSource("yt-dlp did not describe a video", call.next);

    writeFileSync(join(cwd, INFORMATION_FILE), json);
    const files = ["--sub-format", "vtt/srt", "--output", "subtitles", "--load-info-json", INFORMATION_FILE];
    await runProgram("yt-dlp", [...FLAGS, ...trackFlags(facts), ...files], call);
    const file = readdirSync(cwd).find((name) => /\.(vtt|srt)$/.test(name));
    if (!file) throw new UnreadableSource("yt-dlp fetched no subtitles", call.next);

    const chapters = facts.chapters?.map(({ start_time, title }) => ({ startSeconds: start_time, title }));
    const content = { address, name: facts.title, bytes: bytesOf(join(cwd, file), "vtt") };
    yield {
      ...(await readTranscript(content, chapters)),
      author: facts.channel ?? facts.uploader ?? undefined,
      published: facts.upload_date?.replace(/^(\d{4})(\d\d)(\d\d)$/, "$1-$2-$3"),
    };
  });
}

function videoIdOf({ hostname, pathname, searchParams }: URL): string {
  const inPath = hostname === "youtu.be" ? /^\/([^/]+)/ : /^\/(?:shorts|embed|live|v)\/([^/]+)/;
  const id = inPath.exec(pathname)?.[1] ?? searchParams.get("v") ?? "";
  if (VIDEO_ID.test(id)) return id;
  throw new UnreadableSource("it is not the address of one video", "Give each video's own address.");
}

/**
 * Chooses a subtitle track. The spoken language is preferred to a translation, and written subtitles to
 * automatic ones.
 */
function trackFlags({ language, subtitles, automatic_captions }: z.infer<typeof video>): string[] {
  const written = Object.keys(subtitles ?? {}).filter((name) => name !== "live_chat");
  const automatic = Object.keys(automatic_captions ?? {});
  const originals = automatic.filter((name) => name.endsWith(ORIGINAL));
  const spoken = languageOf(language ?? originals[0] ?? "en");
  const isSpoken = (name: string): boolean => languageOf(name) === spoken;
  const choices = [
    { flag: "--write-subs", track: written.find(isSpoken) },
    { flag: "--write-auto-subs", track: originals.find(isSpoken) ?? automatic.find(isSpoken) },
    { flag: "--write-subs", track: written.find((name) => languageOf(name) === "en") ?? written[0] },
    { flag: "--write-auto-subs", track: originals[0] },
  ];
  const choice = choices.find(({ track }) => track);
  if (!choice?.track) throw new UnreadableSource("the video has no subtitles", `Instead, ${OR_TRANSCRIPT}.`);
  return [choice.flag, "--sub-langs", choice.track];
}

const languageOf = (track: string): string => track.replace(/-.*/, "");
