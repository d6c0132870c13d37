import fc from "fast-check";
import { expect, test } from "vitest";
import { termsOf, tokensOf, wordsOf } from "../../../src/core/search/tokens.ts";

test("a name is a word, and its camel, snake and path parts are terms too", () => {
  expect(wordsOf("Cannot find 'left-pad' at src/app.ts: <secret>.")).toEqual([
    "cannot",
    "find",
    "left-pad",
    "at",
    "src/app.ts",
  ]);
  expect([...termsOf("parseHTTPHeader DB_URL")]).toEqual([
    "parsehttpheader",
    "parse",
    "http",
    "header",
    "db_url",
    "db",
    "url",
  ]);
  expect([...tokensOf("no such file")]).toEqual(["no", "such", "file", "no such", "such file"]);
});

test("Chinese and Japanese give every two neighbouring characters, and other forms of a letter are the same", () => {
  expect(wordsOf("数据库error：ファイル 无")).toEqual([
    "数据",
    "据库",
    "error",
    "ファ",
    "ァイ",
    "イル",
    "无",
  ]);
  expect(wordsOf("Ｃafe\u0301 ОШИБКА")).toEqual(["café", "ошибка"]);
});

test("any text gives a bounded number of well-formed tokens", () => {
  fc.assert(
    fc.property(fc.string({ unit: "binary", maxLength: 2000, size: "max" }), (text) => {
      expect(wordsOf(text).length).toBeLessThanOrEqual(120);
      expect(
        [...tokensOf(text)].filter((token) => token === "" || !token.isWellFormed() || token.includes("\0")),
      ).toEqual([]);
    }),
  );
});
