// The package's own declarations import without extensions, which Node's resolution cannot follow.
export {};

declare module "media-captions" {
  export const ParseErrorCode: { BadTimestamp: number };

  export function parseTextStream(
    lines: ReadableStream<string>,
    options: { type: "vtt" | "srt"; errors: boolean },
  ): Promise<{
    cues: { startTime: number; text: string }[];
    errors: { code: number; line: number }[];
  }>;
}
