// Reads a video's subtitles as a source. Each section is a passage of about a minute, with its start time.
import { PASSAGE, ROLLED_LINES_MAX } from "../limits.ts";
import type { LibrarySource, SourceSection } from "../source.ts";
import { cuesOf, type SubtitleCue } from "./cues.ts";
import { decodeSource } from "./decode.ts";
import type { SourceContent } from "./format.ts";

export interface VideoChapter {
  startSeconds: number;
  title: string;
}

interface Passage {
  startSeconds: number;
  chapter: VideoChapter | undefined;
  words: string[];
}

const SENTENCE_END = /[.!?。！？]["'”’」)]?$/;

export async function readTranscript(
  content: SourceContent,
  chapters: readonly VideoChapter[] = [],
): Promise<LibrarySource> {
  const cues = withoutRolledLines(await cuesOf(decodeSource(content)));
  return {
    type: "video",
    address: content.address,
    title: content.name,
    sections: passagesOf(cues, chapters),
  };
}

/**
 * Removes the repeats from automatic captions, which scroll: each cue starts with the last lines of the one
 * before. Subtitles that do not scroll are left alone, because there a repeated line was really spoken twice.
 */
function withoutRolledLines(cues: readonly SubtitleCue[]): readonly SubtitleCue[] {
  const rolled = cues.map((cue, index) => ({ cue, repeated: repeatedLines(cues[index - 1], cue) }));
  const repeating = rolled.filter(({ repeated }) => repeated > 0);
  const scrolls = repeating.some(({ cue, repeated }) => cue.lines.length > repeated);
  if (!scrolls || repeating.length < cues.length / 3) return cues;
  return rolled
    .map(({ cue, repeated }) => ({ ...cue, lines: cue.lines.slice(repeated) }))
    .filter(({ lines }) => lines.length > 0);
}

function repeatedLines(previous: SubtitleCue | undefined, { lines }: SubtitleCue): number {
  for (let count = Math.min(ROLLED_LINES_MAX, lines.length); previous && count > 0; count--) {
    if (previous.lines.slice(-count).join("\n") === lines.slice(0, count).join("\n")) return count;
  }
  return 0;
}

function passagesOf(cues: readonly SubtitleCue[], chapters: readonly VideoChapter[]): SourceSection[] {
  const passages: Passage[] = [];
  let speaker: string | undefined;
  for (const cue of cues) {
    const chapter = chapters.findLast(({ startSeconds }) => startSeconds <= cue.startSeconds);
    let passage = passages.at(-1);
    if (!passage || passage.chapter !== chapter || endsBefore(passage, cue)) {
      passage = { startSeconds: cue.startSeconds, chapter, words: [] };
      passages.push(passage);
      speaker = undefined;
    }
    if (cue.speaker && cue.speaker !== speaker) passage.words.push(`${cue.speaker}:`);
    speaker = cue.speaker;
    passage.words.push(cue.lines.join(" "));
  }
  return passages.map(({ startSeconds, chapter, words }) => ({
    headings: chapter ? [chapter.title] : [],
    locator: clockTime(startSeconds),
    text: words.join(" "),
  }));
}

function endsBefore({ startSeconds, words }: Passage, cue: SubtitleCue): boolean {
  const seconds = SENTENCE_END.test(words.at(-1) ?? "") ? PASSAGE.seconds : PASSAGE.secondsMax;
  return cue.startSeconds - startSeconds >= seconds;
}

/** Formats seconds as a video player does: 0:07, 12:05 or 1:02:03. */
function clockTime(time: number): string {
  const [hours, minutes] = [Math.floor(time / 3600), Math.floor(time / 60) % 60];
  const padded = (count: number): string => String(count).padStart(2, "0");
  const seconds = padded(Math.floor(time) % 60);
  return hours > 0 ? `${hours}:${padded(minutes)}:${seconds}` : `${minutes}:${seconds}`;
}
