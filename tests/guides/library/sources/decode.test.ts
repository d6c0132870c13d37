import { expect, test } from "vitest";
import { textOf } from "../../../../src/guides/library/sources/formats/decode.ts";

test.each([
  ["b6a9b5a5b7fecef1b5c4bbbab4e6", "订单服务的缓存"],
  ["89e6919c82f090b690ac82b582dc82b7", "画像を生成します"],
  ["636166e920936372e86d6594", "café “crème”"],
])("a note saved as %s is read in its own encoding", (hex, text) => {
  expect(textOf({ bytes: Buffer.from(hex, "hex") })).toBe(text);
});
