import { claude } from "./claude/transcript.ts";
import { codex } from "./codex/transcript.ts";
import { copilot } from "./copilot/transcript.ts";
import { dsh } from "./dsh/transcript.ts";
import { gemini } from "./gemini/transcript.ts";
import { opencode } from "./opencode/transcript.ts";
import type { TranscriptFormat } from "./transcript.ts";

export const TRANSCRIPT_FORMATS: readonly TranscriptFormat[] = [
  claude,
  codex,
  gemini,
  opencode,
  dsh,
  copilot,
];
