import { claude } from "./claude/adapter.ts";
import { codex } from "./codex/adapter.ts";
import { copilot } from "./copilot/adapter.ts";
import { cursor } from "./cursor/adapter.ts";
import { dsh } from "./dsh/adapter.ts";
import type { HostAdapter } from "./event.ts";
import { gemini } from "./gemini/adapter.ts";
import { generic } from "./generic/adapter.ts";
import { opencode } from "./opencode/adapter.ts";

export const ADAPTERS: readonly HostAdapter[] = [
  claude,
  codex,
  gemini,
  opencode,
  dsh,
  copilot,
  cursor,
  generic,
];
