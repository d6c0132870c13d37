// An entry of ERRORS.md, the file in which the errkb tool exchanges failures and fixes. parse.ts reads that
// format and format.ts writes it.

export const ENTRY_STATUSES = ["open", "fixed", "wontfix"] as const;

export interface ErrkbEntry {
  headline: string;
  fingerprint: string;
  category: string;
  code: string;
  project: string;
  firstSeenMs: number | undefined;
  lastSeenMs: number | undefined;
  hits: number;
  trigger: string;
  raw: string;
  /** The fix's versions, oldest first. */
  versions: string[];
  status: (typeof ENTRY_STATUSES)[number];
  notes: string;
}

/**
 * Each field's English label, which waysign writes, and the Chinese label that errkb writes. Both are read.
 */
export const LABELS = {
  fingerprint: ["Fingerprint", "指纹"],
  category: ["Category", "分类"],
  firstSeen: ["First seen", "首次"],
  lastSeen: ["Last seen", "最近"],
  hits: ["Hits", "命中"],
  trigger: ["Trigger", "触发"],
  raw: ["Raw message", "原始信息"],
  fix: ["Fix", "解法"],
  status: ["Status", "状态"],
  notes: ["Notes", "备注"],
} as const;

export type ErrkbLabel = keyof typeof LABELS;

export const HISTORY_MARK = /^\s*<!--\s*errkb-history:\s*v(\d+)\s*-->\s*$/i;

const NOTES_LEAD = "\n\nNotes: ";

/**
 * A fix has no field for an entry's notes, so they are appended to its text, and split off again on export.
 */
export const withNotes = (fix: string, notes: string): string => (notes ? fix + NOTES_LEAD + notes : fix);

export function withoutNotes(text: string): { fix: string; notes: string } {
  const at = text.lastIndexOf(NOTES_LEAD);
  return at < 0
    ? { fix: text, notes: "" }
    : { fix: text.slice(0, at), notes: text.slice(at + NOTES_LEAD.length) };
}
