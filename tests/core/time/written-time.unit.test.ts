import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { lastClockTime, leadingTime, parseTime } from "../../../src/core/time/written-time.ts";

const POLICIES = ["utc", "local", "refuse"];

test("a missing zone is UTC, local or refused, as the caller says", () => {
  vi.stubEnv("TZ", "Asia/Tokyo");
  onTestFinished(() => vi.unstubAllEnvs());
  const read = (text) => POLICIES.map((policy) => parseTime(text, policy));
  expect(read("2026-01-31 09:30")).toEqual([
    Date.UTC(2026, 0, 31, 9, 30),
    Date.UTC(2026, 0, 31, 0, 30),
    undefined,
  ]);
  expect(read("2026/1/31")).toEqual([Date.UTC(2026, 0, 31), Date.UTC(2026, 0, 30, 15), undefined]);
});

test("with a zone, every caller reads the same moment", () => {
  const moment = fc.date({ min: new Date("1971-01-01"), max: new Date("9998-01-01"), noInvalidDate: true });
  const spelling = fc.tuple(
    fc.constantFrom("-", "/", "."),
    fc.constantFrom("T", " "),
    fc.constantFrom(":00", "00", ""),
  );
  fc.assert(
    fc.property(moment, fc.integer({ min: -12, max: 14 }), spelling, (at, hours, [dash, gap, minutes]) => {
      const [date, clock] = new Date(at.getTime() + hours * 3_600_000).toISOString().split(/[TZ]/);
      const zone = (hours < 0 ? "-" : "+") + String(Math.abs(hours)).padStart(2, "0") + minutes;
      const text = date.replaceAll("-", dash) + gap + clock + zone;
      for (const policy of POLICIES) expect(parseTime(text, policy)).toBe(at.getTime());
    }),
  );
});

test.each([
  "2026-02-31T09:30Z",
  "2026-13-01T09:30Z",
  "2026-01-31T25:00Z",
  "01/02/2026",
  "2026-01-31T09:30Zulu",
])("%s is no time", (text) =>
  expect(POLICIES.map((policy) => parseTime(text, policy))).toEqual([undefined, undefined, undefined]),
);

test("a note after a time is not taken for its zone", () => {
  expect(leadingTime("2026-01-31 09:30 -10x slower", "utc")).toEqual({
    atMs: Date.UTC(2026, 0, 31, 9, 30),
    rest: "-10x slower",
  });
});

test("a time without a date is the last one that the local clock has shown", () => {
  vi.stubEnv("TZ", "Asia/Tokyo");
  onTestFinished(() => vi.unstubAllEnvs());
  const morning = Date.parse("2026-03-01T08:00+09:00");
  expect(["7:30", "22:00", "24:00", "22"].map((text) => lastClockTime(text, morning))).toEqual([
    Date.parse("2026-03-01T07:30+09:00"),
    Date.parse("2026-02-28T22:00+09:00"),
    undefined,
    undefined,
  ]);
});
