import { claude } from "./claude/setup.ts";
import { codex } from "./codex/setup.ts";
import { copilot } from "./copilot/setup.ts";
import { cursor } from "./cursor/setup.ts";
import { dsh } from "./dsh/setup.ts";
import { gemini } from "./gemini/setup.ts";
import { opencode } from "./opencode/setup.ts";
import type { HostSetup } from "./setup.ts";

export const SETUPS: readonly HostSetup[] = [claude, codex, gemini, opencode, dsh, copilot, cursor];
