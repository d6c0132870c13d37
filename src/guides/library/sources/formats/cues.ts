// Parses a WebVTT or SRT file into cues (timed pieces of subtitle text) without their markup.
import { ReadableStream } from "node:stream/web";
import { decodeHTMLStrict } from "entities/decode";
import { ParseErrorCode, parseTextStream } from "media-captions";
import { oneLine } from "../../../../core/text/text.ts";
import { UnreadableSource } from "../unreadable.ts";

export interface SubtitleCue {
  startSeconds: number;
  speaker: string | undefined;
  lines: string[];
}

/** Matches only known tags, because SRT has no way to escape the < in "a < b" or "Map<string>". */
const TAG = /<\/?(?:[biuc]|v|lang|ruby|rt|font)(?:[\s.][^<>]*)?>|<\d[\d:.]*>|\{\\[^{}]*\}/gi;
const VOICE = /<v(?:\.[^ <>]*)? ([^<>]*)>/;
const TIMING = /^\s*[\d:.,]+\s*-->/;
const ARROW = "-->";
const EXPORT_AGAIN = "Correct it, or export the subtitles again as VTT or SRT.";

export async function cuesOf(text: string): Promise<SubtitleCue[]> {
  // The type is taken from the content, because downloaded subtitles often have the other format's extension.
  const type = text.trimStart().startsWith("WEBVTT") ? "vtt" : "srt";
  const lines = tidyLines(text);
  const { cues, errors } = await parseTextStream(ReadableStream.from(lines), { type, errors: true });
  const badTime = errors.find(({ code }) => code === ParseErrorCode.BadTimestamp);
  if (badTime)
    throw new UnreadableSource(`it has a time that is not valid: ${lines[badTime.line - 1]}`, EXPORT_AGAIN);
  if (cues.length === 0) throw new UnreadableSource("it has no subtitles with times", EXPORT_AGAIN);
  return cues
    .map(({ startTime, text }) => cueOf(startTime, text))
    .filter(({ lines }) => lines.length > 0)
    .sort((one, other) => one.startSeconds - other.startSeconds);
}

/**
 * Normalises loosely written cues. The parser ends a cue only at an empty line, and needs a space after the
 * arrow.
 */
function tidyLines(text: string): string[] {
  const lines = text.split("\n");
  return lines.flatMap((line, index) => {
    if (TIMING.test(line)) return ["", oneLine(line.replace(ARROW, ` ${ARROW} `))];
    if (line === "" || !TIMING.test(lines[index - 1] ?? "")) return oneLine(line);
    // The empty tag makes the parser treat a cue's first line as text. It would otherwise lose YouTube's line
    // of a single space, or read "size: large" as a cue setting.
    return `<c></c>${line}`;
  });
}

function cueOf(startSeconds: number, markup: string): SubtitleCue {
  const lines = markup.split("\n").map((line) => oneLine(decodeHTMLStrict(line.replace(TAG, ""))));
  const speaker = VOICE.exec(markup)?.[1];
  return { startSeconds, speaker: speaker && decodeHTMLStrict(speaker), lines: lines.filter(Boolean) };
}
