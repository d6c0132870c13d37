// By host, the function that looks in the host's files for what has happened since its last hook.
import { unreportedEvent as claude } from "./claude/unreported.ts";
import { unreportedEvent as codex } from "./codex/unreported.ts";
import { unreportedEvent as copilot } from "./copilot/unreported.ts";
import type { LastKnown, UnreportedEvent } from "./event.ts";
import { unreportedEvent as gemini } from "./gemini/unreported.ts";

export const UNREPORTED: Partial<Record<string, (last: LastKnown) => UnreportedEvent | undefined>> = {
  claude,
  codex,
  gemini,
  copilot,
};
