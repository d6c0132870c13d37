export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const UNIT_MS: Record<string, number> = { ms: 1, s: SECOND, m: MINUTE, h: HOUR, d: DAY };
const DURATION = /^(?:\d{1,9}(?:\.\d+)?\s*(?:ms|s|m|h|d)\s*)+$/;
const PART = /([\d.]+)\s*([a-z]+)/g;

export const DURATION_FORM = "a duration such as 30s, 15m or 1h";

/** Milliseconds for "90s" or "1h30m", and undefined for anything else. */
export function parseDuration(text: string): number | undefined {
  const written = text.trim().toLowerCase();
  if (!DURATION.test(written)) return undefined;
  const parts = [...written.matchAll(PART)];
  return Math.round(
    parts.reduce((sum, [, amount, unit]) => sum + Number(amount) * (UNIT_MS[unit ?? ""] ?? 0), 0),
  );
}

/** A duration in its largest whole unit, such as "5m". */
export function formatDuration(ms: number): string {
  const unit = ["d", "h", "m"].find((name) => ms >= (UNIT_MS[name] ?? 0)) ?? "s";
  return `${Math.floor(Math.max(0, ms) / (UNIT_MS[unit] ?? 1))}${unit}`;
}

export function formatAge(isoTime: string, nowMs: number = Date.now()): string {
  return `${formatDuration(nowMs - Date.parse(isoTime))} ago`;
}

export function isoTime(ms: number): string {
  return new Date(ms).toISOString();
}
