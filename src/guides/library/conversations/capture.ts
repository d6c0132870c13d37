// Appends messages to a session's trace, the Markdown file that records a conversation. Hooks load this file,
// so it writes the front matter and headings directly and loads no YAML parser.

import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cannotWrite, errorCode } from "../../../core/files/files.ts";
import { clip, quoted } from "../../../core/text/text.ts";
import { isoTime } from "../../../core/time/duration.ts";
import { addressOf, knowledgeLocationOf } from "../../../core/workspace/knowledge-location.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import type { Visibility } from "../../../knowledge/library/types.ts";
import type { TraceMessage } from "../documents/trace.ts";
import {
  DOCUMENT_FOLDERS,
  deriveDocumentId,
  knowledgeBaseKey,
  LIBRARY_FORMAT,
  libraryFolder,
  makeDocumentFolder,
} from "../folder.ts";
import { TRACE } from "../limits.ts";

export interface CapturedConversation {
  host: string;
  session: string;
  namespace: string;
  visibility: Visibility;
}

export function messagesOf({ user = "", agent = "" }: { user?: string; agent?: string }): TraceMessage[] {
  return [
    { speaker: "User", text: user },
    { speaker: "Agent", text: agent },
  ];
}

/**
 * Appends redacted messages to the trace of this session and day. Returns the trace's id, or undefined if all
 * messages are empty.
 */
export function captureTrace(
  workspace: Workspace,
  conversation: CapturedConversation,
  messages: readonly TraceMessage[],
): string | undefined {
  const { host, session, namespace, visibility } = conversation;
  const at = isoTime(Date.now());
  const body = messages
    .map(({ speaker, text }) => ({ speaker, text: workspace.redact(text.slice(0, TRACE.readChars)).trim() }))
    .filter(({ text }) => text)
    .map(({ speaker, text }) => `\n## ${speaker}, ${at}\n\n${quoted(clip(text, TRACE.messageChars))}\n`)
    .join("");
  if (!body) return undefined;

  const [folder, day, knowledgeBase] = [
    libraryFolder(workspace),
    at.slice(0, 10),
    knowledgeBaseKey(addressOf(workspace, knowledgeLocationOf(workspace))),
  ];
  const id = deriveDocumentId("trace", host, session, day, knowledgeBase);
  const fields = { format: LIBRARY_FORMAT, id, namespace, visibility, knowledge_base: knowledgeBase };
  const front = Object.entries(fields).map(([name, value]) => `${name}: ${JSON.stringify(value)}\n`);
  const file = join(folder, DOCUMENT_FOLDERS.trace, namespace, `${day}-${id}.md`);
  makeDocumentFolder(folder, "trace", namespace);
  try {
    writeFileSync(file, `---\n${front.join("")}---\n\n# Conversation in ${host}, ${day}\n${body}`, {
      flag: "wx",
      mode: 0o600,
    });
  } catch (cause) {
    if (errorCode(cause) !== "EEXIST") throw cannotWrite(file, cause);
    appendFileSync(file, body);
  }
  return id;
}
