// Parses the dates and times that people and other programs write.
import { isoTime } from "./duration.ts";

export const TIME_FORM = "a date such as 2026-01-31, with or without a time";

/**
 * What a time without a zone means. That depends on who wrote it: a file that is shared must read alike on every
 * machine, a person at a prompt means their own clock, and a program could have meant either.
 */
export type MissingZone = "utc" | "local" | "refuse";

const DATE = String.raw`(\d{4})[-/.](\d\d?)[-/.](\d\d?)`;
const CLOCK = String.raw`(\d\d:\d\d(?::\d\d(?:\.\d+)?)?)`;
/**
 * A time zone, as ISO 8601, `date`, Python and PostgreSQL print it. Hours alone count only at the end, since
 * "-10x faster" after a time is no zone.
 */
const ZONE = String.raw`(Z|[+-]\d\d:?\d\d|[+-]\d\d$)`;
const TIME = new RegExp(`^${DATE}(?:[T ]${CLOCK} ?${ZONE}?)?`);

export const timeText = (atMs: number): string => isoTime(atMs).replace(/\.\d+/, "");

/** The time that a text starts with, and the rest of the text. A date alone means its midnight. */
export function leadingTime(
  text: string,
  missingZone: MissingZone,
): { atMs: number; rest: string } | undefined {
  const [whole, year, month = "", day = "", clock = "00:00", zone] = TIME.exec(text) ?? [];
  if (!whole || (!zone && missingZone === "refuse")) return undefined;
  const date = `${year}-${month.padStart(2, "0")}-${day.padStart(2, "0")}`;
  const offset = zone?.replace(/^[+-]\d\d$/, "$&:00") ?? (missingZone === "utc" ? "Z" : "");
  const atMs = Date.parse(`${date}T${clock}${offset}`);
  // `Date.parse` takes 31 February for a day in March, so the date is checked by printing it again.
  if (Number.isNaN(atMs) || !isoTime(Date.parse(date)).startsWith(date)) return undefined;
  return { atMs, rest: text.slice(whole.length) };
}

/** The last moment up to `nowMs` at which the local clock showed a time such as 22:00. */
export function lastClockTime(text: string, nowMs: number): number | undefined {
  const [, hours, minutes] = /^([01]?\d|2[0-3]):([0-5]\d)$/.exec(text.trim()) ?? [];
  if (!hours) return undefined;
  const time = new Date(nowMs);
  const todayMs = time.setHours(Number(hours), Number(minutes), 0, 0);
  return todayMs <= nowMs ? todayMs : time.setDate(time.getDate() - 1);
}

export function parseTime(text: string, missingZone: MissingZone): number | undefined {
  const time = leadingTime(text.trim(), missingZone);
  return time?.rest === "" ? time.atMs : undefined;
}
