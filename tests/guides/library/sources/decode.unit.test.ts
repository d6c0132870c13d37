import { expect, test } from "vitest";
import { decodeSource } from "../../../../src/guides/library/sources/formats/decode.ts";

const LEGACY = [
  ["gbk", "b6a9b5a5b7fecef1b5c4bbbab4e6", "订单服务的缓存"],
  ["shift_jis", "89e6919c82f090b690ac82b582dc82b7", "画像を生成します"],
  ["windows-1252", "636166e920936372e86d6594", "café “crème”"],
];

test.each(LEGACY)("text that is declared as %s is read so", (charset, hex, text) => {
  expect(decodeSource({ bytes: Buffer.from(hex, "hex"), charset })).toBe(text);
});

test.each(LEGACY)("%s that is not declared is refused with its line, and not guessed at", (_, hex) => {
  const bytes = Buffer.concat([Buffer.from("# Notes\n\n"), Buffer.from(hex, "hex")]);
  expect(() => decodeSource({ bytes })).toThrow("line 3 is not in UTF-8");
});
