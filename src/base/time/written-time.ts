import { isoTime } from "./duration.ts";

export const TIME_FORM = "a date such as 2026-01-31, with or without a time";

const TIME = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?/;

export const timeText = (atMs: number): string => isoTime(atMs).replace(/\.\d+/, "");

/** The time that a text starts with, and the rest. Without a zone it is UTC, so that all readers agree. */
export function leadingTime(text: string): { atMs: number; rest: string } | undefined {
  const [whole = "", year, month = "", day = "", time = "00:00", zone = "Z"] = TIME.exec(text) ?? [];
  const atMs = Date.parse(`${year}-${month.padStart(2, "0")}-${day.padStart(2, "0")}T${time}${zone}`);
  return whole && !Number.isNaN(atMs) ? { atMs, rest: text.slice(whole.length) } : undefined;
}

export function parseTime(text: string): number | undefined {
  const time = leadingTime(text);
  return time?.rest === "" ? time.atMs : undefined;
}
