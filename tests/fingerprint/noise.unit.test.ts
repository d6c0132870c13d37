import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { OutputCollector } from "../../src/fingerprint/collection/collect.ts";
import { failureOf, fingerprintOf, SAMPLES, type Sample, SEEDED } from "./support.ts";

type Noise = (lines: string[]) => string[];

const behind = (label: string, lines: string[]) => lines.map((line) => label + line);
const interleave = (lines: string[], other: string) => lines.flatMap((line) => [line, other]);
const progress = (count: number) =>
  Array.from({ length: count }, (_, n) => `row ${n}: sku-${n * 7} on shelf ${n % 40}`);

function collected(bytes: Buffer): string[] {
  const collector = new OutputCollector();
  collector.stream()(bytes);
  return [collector.text()];
}

const NOISES: Record<string, Noise> = {
  "pnpm, beside another package": (lines) => [
    "packages/web build$ run-it",
    "packages/ui build$ tsup",
    ...interleave(behind("packages/web build: ", lines), "packages/ui build: ESM dist/index.js 1.2 KB"),
    "packages/ui build: Done",
    "packages/web build: Failed",
  ],
  turbo: (lines) => [
    "• Packages in scope: web",
    ...behind("web:build: ", [
      "cache miss, executing 0a1b2c3d4e5f6a7b",
      "> web@1.0.0 build",
      "> run-it",
      ...lines,
    ]),
    "web:build: ERROR: command finished with error: command (/x/web) npm run build exited (1)",
    " ERROR  run failed: command  exited (1)",
  ],
  "Compose, beside a service with errors of its own": (lines) => [
    "Attaching to db-1, web-1",
    ...interleave(behind("web-1  | ", lines), "db-1   | ERROR:  canceling autovacuum task"),
    "web-1 exited with code 1",
    " Container shop-db-1  Stopped",
  ],
  "a log of CI": (lines) =>
    behind("2025-03-01T10:00:00.1234567Z ", [
      ...["##[group]Run run-it", "run-it", "env:", "  CI: true", "##[endgroup]"],
      ...lines,
      "##[error]Process completed with exit code 1.",
      ...["Post job cleanup.", "git version 2.43.0", "Cleaning up orphan processes"],
    ]),
  "a script's status messages": (lines) => [
    "Loaded 14 plugins",
    ...lines,
    "Report saved to out/report.html",
    "cleanup: removed 3 temporary files",
    "real\t0m0.412s",
  ],
  "progress in unknown words": (lines) => [...progress(50), ...lines, ...progress(50)],
  "a host's cut": (lines) => [
    ...["Exit code 1", ...progress(20), "row 20: sk"],
    ...["", "... [20012 characters truncated] ...", ""],
    ...["elf 7", ...progress(20), ...lines],
  ],
  "UTF-16 with CRLF": (lines) => collected(Buffer.from(`\ufeff${lines.join("\r\n")}`, "utf16le")),
  "stray bytes": (lines) =>
    collected(Buffer.concat([Buffer.of(0x80), Buffer.from(lines.join("\n")), Buffer.of(0xff, 0x80)])),
};

function signatureWith(noise: Noise, sample: Sample): string {
  const output = noise(sample.output.trimEnd().split("\n")).join("\n");
  return failureOf(output, { ...sample, output }).signature;
}

test.each(Object.entries(NOISES))("a failure is the same through %s", (_, noise) => {
  const property = fc.property(fc.constantFrom(...SAMPLES), (sample) => {
    expect(signatureWith(noise, sample)).toBe(failureOf(sample.output, sample).signature);
  });
  fc.assert(property, SEEDED);
});

test.each([
  "Fehler: Datei a.txt fehlt",
  "ไม่พบไฟล์ตั้งค่า",
  "node: bad option: --frob",
  "設定ファイルが見つかりません",
])("%s is found between 100,000 lines on each side", (message) => {
  const noise = progress(100_000).join("\n");
  expect(fingerprintOf(`${noise}\n${message}\n${noise}`)).toBe(fingerprintOf(message));
});

test("a log line from another stream does not break a report", () => {
  const report = [
    "Traceback (most recent call last):",
    '  File "a.py", line 1, in f',
    "    1 / n",
    "ZeroDivisionError: x",
  ];
  for (const index of report.keys()) {
    const output = report.toSpliced(index, 0, "INFO worker 3 is alive").join("\n");
    expect(fingerprintOf(output)).toBe(fingerprintOf(report.join("\n")));
  }
});

test("what a script says after an uncaught exception is no part of it", () => {
  const crash = "Error: no table\n    at f (a.js:1:1) {\n  code: 'X'\n}\n\nNode.js v20.11.0";
  expect(fingerprintOf(`${crash}\nnotify: no channel is set`)).toBe(fingerprintOf(crash));
});

describe("a path in the checkout", () => {
  const missing = (path: string, place = {}) => fingerprintOf(`error: cannot open '${path}'`, place);
  const relative = missing("data/in/a.csv");

  test.each([
    ["/srv/wt-1/data/in/a.csv", { cwd: "/srv/wt-1" }],
    ["/srv/wt-1/data/in/a.csv", { cwd: "/srv/wt-1/data", worktree: "/srv/wt-1" }],
    ["file:///srv/wt-1/data/in/a.csv", { cwd: "/srv/wt-1" }],
    ["C:\\code\\shop\\data\\in\\a.csv", { cwd: "C:\\code\\shop" }],
    ["C:/code/shop/data/in/a.csv", { cwd: "C:\\code\\shop" }],
    ["/home/runner/work/shop/shop/data/in/a.csv", {}],
  ])("%s counts from the checkout on", (path, place) => {
    expect(missing(path, place)).toBe(relative);
    expect(missing(path.replace(/\bin\b/, "out"), place)).not.toBe(relative);
  });
});
