import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { brotliCompressSync, deflateSync, gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { FETCH, TEXT_BYTES_MAX } from "../../../../src/guides/library/sources/limits.ts";
import { download } from "../../../../src/guides/library/sources/remote/download.ts";
import { fixture, fixtureText, readAll, readOne } from "./support.ts";

async function serve(answer) {
  const asked = [];
  const server = createServer((request, response) => {
    asked.push(request.url);
    answer(response, request.url);
  });
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { site: `http://127.0.0.1:${server.address().port}`, asked };
}

const serveBody = (type, body, headers = {}) =>
  serve((response) => response.writeHead(200, { "content-type": type, ...headers }).end(body));

test("a page gives its article, in one request and with no script run", async () => {
  const { site, asked } = await serveBody("text/html", fixtureText("article.html"));
  const article = await readOne(`${site}/post?id=7&utm_source=feed#fix`);
  expect(article).toMatchObject({
    type: "article",
    address: `${site}/post?id=7`,
    title: "Why our queue stalled",
    author: "Platform team",
    published: "2024-05-02",
  });
  expect(article.sections.map(({ headings, text }) => [headings, text.slice(0, 17)])).toEqual([
    [[], "The queue stalled"],
    [["The cause"], "Locks had no expi"],
    [["The fix"], "Each lock is now "],
  ]);
  expect(JSON.stringify(article)).not.toMatch(/hiring|newsletter|rights|script/);
  expect(asked).toEqual(["/post?id=7"]);
});

const STOCK_IN_GBK = Buffer.from("bfe2b4e6", "hex");

test.each([
  ["the header", "text/html; charset=GBK", '<meta charset="utf-8"><p>'],
  ["the page", "text/html", '<meta http-equiv="Content-Type" content="text/html; charset=gb2312"><p>'],
  ["the header of plain text", 'text/plain; charset="gbk"', ""],
])("the charset comes from %s", async (_, type, start) => {
  const { site } = await serveBody(type, Buffer.concat([Buffer.from(start), STOCK_IN_GBK]));
  expect((await readOne(site)).sections).toEqual([{ headings: [], text: "库存" }]);
});

test.each([
  ["application/pdf", "/2405.01", "paper.pdf", "paper", "Leases for Workers That Stall"],
  ["application/octet-stream", "/download?id=1", "paper.pdf", "paper", "Leases for Workers That Stall"],
  ["text/plain", "/note.md", "note.md", "article", "Rolling deploys"],
  ["text/vtt", "/my%20talk.vtt", "talk.vtt", "video", "my talk"],
])("%s at %s is read by its format", async (mediaType, path, name, type, title) => {
  const { site } = await serveBody(mediaType, readFileSync(fixture(name)));
  expect(await readOne(site + path)).toMatchObject({ type, title });
});

test("a page that only a script would fill says so", async () => {
  const { site } = await serveBody("text/html", '<div id="app"></div><noscript>Turn scripts on</noscript>');
  expect((await readOne(site)).noTextReason.reason).toBe("the page has no text until its scripts run");
});

test("redirects are followed up to the limit, and the address stays the one given", async () => {
  const { site } = await serve((response, path) => {
    const left = Number(path.slice(1));
    if (left > 0) response.writeHead(302, { location: `/${left - 1}` }).end();
    else response.writeHead(200, { "content-type": "text/plain" }).end("Here");
  });
  expect(await readAll([`${site}/${FETCH.redirects + 1}`, `${site}/${FETCH.redirects}`])).toMatchObject([
    { reason: "it redirects more than 5 times" },
    { address: `${site}/5`, sections: [{ text: "Here" }] },
  ]);
});

test.each([
  ["the server answered 404", (response) => response.writeHead(404).end("Not here")],
  [
    "it redirects to what is no web address",
    (response) => response.writeHead(302, { location: "data:,a" }).end(),
  ],
  [
    "its type is video/mp4",
    (response) => response.writeHead(200, { "content-type": "video/mp4" }).write("a"),
  ],
  ["the request failed", (response) => response.destroy()],
  [
    "it is larger than 8 MiB",
    (response) =>
      response.writeHead(200, { "content-type": "text/html", "content-length": 2 ** 30 }).write("a"),
  ],
])("a refusal: %s", async (reason, answer) => {
  expect((await readOne((await serve(answer)).site)).reason).toContain(reason);
});

test("the limit on size holds for what a body decompresses to", async () => {
  const body = gzipSync(Buffer.alloc(TEXT_BYTES_MAX + 1, "a"));
  const { site } = await serveBody("text/plain", body, { "content-encoding": "gzip" });
  expect((await readOne(site)).reason).toBe("it is larger than 8 MiB");
});

test.each([
  ["gzip", gzipSync],
  ["deflate", deflateSync],
  ["br", brotliCompressSync],
])("a body in %s is read, and one that is cut short is refused", async (encoding, compress) => {
  const body = compress("Some words to read");
  const read = async (bytes) =>
    readOne((await serveBody("text/plain", bytes, { "content-encoding": encoding })).site);
  expect((await read(body)).sections[0].text).toBe("Some words to read");
  expect((await read(body.subarray(0, 12))).reason).toContain("the request failed");
});

test("the deadline covers a body that never ends", async () => {
  const { site } = await serve((response) =>
    response.writeHead(200, { "content-type": "text/plain" }).write("a"),
  );
  await expect(download(new URL(site), 200)).rejects.toThrow("it did not arrive in");
});

test("an address with a login is neither fetched nor repeated", async () => {
  const { site, asked } = await serveBody("text/plain", "a");
  expect(await readOne(site.replace("//", "//me:secret@"))).toMatchObject({
    address: site,
    reason: "it has a login in it",
  });
  expect(asked).toEqual([]);
});
