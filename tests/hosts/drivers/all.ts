// A driver says how a host is pointed at the model (`settings` in the home, `env`), how it is started
// (`command`), and how its model spells each tool call. It has `read` where an edit needs one first, and
// `delegate` where the host tells subagents apart. `ask` puts a question to the person, and `plan` starts a
// to-do list. With `hasSandbox`, its shell cannot write the shared
// `.git` unless the session is started with the `board` that the user has opened to it.
import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import { copilot } from "./copilot.ts";
import { dsh } from "./dsh.ts";
import { gemini } from "./gemini.ts";
import { opencode } from "./opencode.ts";

export const DRIVERS = [claude, codex, gemini, opencode, dsh, copilot];
