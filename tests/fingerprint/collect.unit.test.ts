import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { decode } from "../../src/core/text/decode.ts";
import { condense, OutputCollector } from "../../src/fingerprint/collection/collect.ts";
import { WINDOW_CHARS_MAX } from "../../src/fingerprint/collection/window.ts";
import { BLOCK_CHARS, LINE_CHARS_MAX, LINE_END_CHARS } from "../../src/fingerprint/limits.ts";
import { madeUp, privateKey, redact, SEEDED } from "./support.ts";

function collect(input: string | Buffer, chunkSizes = [65_536]): string {
  const bytes = Buffer.from(input);
  const collector = new OutputCollector();
  const write = collector.stream();
  for (let position = 0, turn = 0; position < bytes.length; turn++) {
    const end = position + (chunkSizes[turn % chunkSizes.length] ?? 1);
    write(bytes.subarray(position, end));
    position = end;
  }
  return collector.text();
}

const filler = (count: number, line = (n: number) => `compiled module ${n}`) =>
  Array.from({ length: count }, (_, n) => `${line(n)}\n`).join("");

describe("decoding", () => {
  const text = "error: 設定 not found\nsecond line\n";
  const littleEndian = (value: string) => Buffer.from(value, "utf16le");

  test.each([
    ["UTF-8", Buffer.from(text)],
    ["UTF-8 with a mark", Buffer.from(`\ufeff${text}`)],
    ["UTF-16LE with a mark", littleEndian(`\ufeff${text}`)],
    ["UTF-16BE with a mark", littleEndian(`\ufeff${text}`).swap16()],
  ])("%s, whole and byte by byte", (_, bytes) => {
    expect(decode(bytes)).toBe(text);
    expect(collect(bytes, [1])).toBe(text);
  });

  test("a stray byte or a NUL costs one character", () => {
    expect(decode(Buffer.from([0x61, 0xff, 0x62, 0x00, 0x63]))).toBe("a\ufffdb\0c");
  });
});

describe("collecting", () => {
  test("lines of two pipes are not spliced", () => {
    const collector = new OutputCollector();
    const [out, err] = [collector.stream(), collector.stream()];
    out(Buffer.from("first ha"));
    err(Buffer.from("error: x\nno end"));
    out(Buffer.from("lf\nnor here"));
    expect(collector.text()).toBe("error: x\nfirst half\nnor here\nno end");
  });

  test("a buried error is kept with its surroundings, among lines that repeat an error word", () => {
    const noise = filler(50_000, (n) => (n % 100 === 0 ? `fetch ${n} failed, going on` : `step ${n}`));
    const error = "before it\nsrc/a.c:1:2: error: boom\n    after it\n";
    const text = collect(`start\n${noise}${error}${noise}end\n`);
    expect(text).toContain(error);
    expect(text).toMatch(/^start\n.*\nend\n$/s);
    expect(text.length).toBeLessThan(WINDOW_CHARS_MAX);
    expect(condense(text)).toBe(text);
  });

  test("a buried error is kept when the lines around it have the same error word", () => {
    const noise = filler(30_000, (n) => `row ${n} failed validation, skipped`);
    expect(collect(`${noise}fatal: disk is gone\n${noise}`)).toContain("fatal: disk is gone");
  });

  test("an endless line is bounded, and an error at its end is kept", () => {
    const text = collect(`${"x".repeat(3_000_000)}Error: boom\n`);
    expect(text).toBe("…\nError: boom\n");
  });

  test("clipping a line leaves no part of a secret", () => {
    for (let shift = 0; shift < 60; shift++) {
      const padding = "a ".repeat(LINE_CHARS_MAX).slice(0, LINE_CHARS_MAX - LINE_END_CHARS - shift);
      const line = `${padding} postgres://app:opensesame@db/x ${"b ".repeat(LINE_CHARS_MAX)}\n`;
      expect(redact(collect(line))).not.toContain(":op");
    }
  });

  test("a gap leaves no part of a private key", () => {
    const key = privateKey(50);
    for (let shift = 0; shift < 3400; shift += 170) {
      const head = "x\n".repeat((BLOCK_CHARS - shift) / 2);
      const middle = `${key.text}\n${"y\n".repeat(shift / 2)}error: boom\n${"y\n".repeat(shift / 2)}${key.text}\n`;
      const text = redact(collect(`${head}${key.text}\n${filler(4000)}${middle}${filler(8000)}`));
      expect(text).toContain("error: boom");
      expect(key.body.filter((line) => text.includes(line))).toEqual([]);
    }
  });

  test("any chunking gives the same text", () => {
    const piece = fc.oneof(
      fc.uint8Array({ maxLength: 30 }).map((bytes) => Buffer.from(bytes)),
      fc
        .constantFrom("\n", "\r", "é設😀", "error: x\n", madeUp(2100), "50%\r".repeat(900), filler(3000))
        .map(Buffer.from),
    );
    const sizes = fc.array(fc.integer({ min: 1, max: 5000 }), { minLength: 1, maxLength: 5 });
    const property = fc.property(
      fc.array(piece, { maxLength: 25, size: "max" }),
      sizes,
      (pieces, chunkSizes) => {
        const bytes = Buffer.concat(pieces);
        expect(collect(bytes, chunkSizes)).toBe(collect(bytes, [bytes.length]));
      },
    );
    fc.assert(property, SEEDED);
  });
});
