// Every server here is on loopback. The tests' resolver pretends that one loopback address is public and
// another is private.
import { once } from "node:events";
import { createServer } from "node:http";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { download } from "../../../../src/guides/library/sources/remote/download.ts";
import { mayRedirect, zoneOf } from "../../../../src/guides/library/sources/remote/zones.ts";

const [LOOPBACK, PUBLIC, PRIVATE] = ["127.0.0.1", "127.0.0.2", "127.0.0.3"];
const PRETENDED = { [PUBLIC]: "public", [PRIVATE]: "private" };

/** Each server redirects to the URL given in the request's path, or else answers with its own address. */
async function newNetwork(names = {}) {
  const [reached, resolved] = [[], []];
  let port = 0;
  for (const address of [LOOPBACK, PUBLIC, PRIVATE]) {
    const server = createServer(({ url }, response) => {
      reached.push(address);
      const [, next, rest] = /^\/([^/]*)(.*)/.exec(url);
      if (next) response.writeHead(302, { location: `http://${next}:${port}${rest}` }).end();
      else response.writeHead(200, { "content-type": "text/plain" }).end(address);
    });
    onTestFinished(() => void server.close().closeAllConnections());
    await once(server.listen(port, address), "listening");
    port = server.address().port;
  }
  const known = { "site.test": [[PUBLIC]], "wiki.test": [[PRIVATE]], "local.test": [[LOOPBACK]], ...names };
  const network = {
    zoneOf: (address) => PRETENDED[address] ?? zoneOf(address),
    /** Each lookup of a name gives its next answer, and the last answer is repeated. */
    async resolve(name) {
      const answer = known[name].length > 1 ? known[name].shift() : known[name][0];
      resolved.push(name);
      return answer.map((address) => ({ address, family: address.includes(":") ? 6 : 4 }));
    },
  };
  async function follow(first, ...others) {
    const { bytes } = await download(new URL(`http://${first}:${port}/${others.join("/")}`), 10_000, network);
    return bytes.toString();
  }
  return { follow, reached, resolved };
}

// Only Linux answers on all of 127.0.0.0/8.
describe.runIf(process.platform === "linux")("a redirect", () => {
  test.each([
    ...[
      "127.0.0.1",
      "2130706433",
      "0x7f.1",
      "0177.0.0.1",
      "0.0.0.0",
      "[::ffff:127.0.0.1]",
      "[::ffff:7f00:1]",
    ],
    ...["local.test", "mapped.test", PRIVATE, "wiki.test"],
  ])("from a public address to %s is not followed", async (host) => {
    const { follow, reached } = await newNetwork({ "mapped.test": [["::ffff:127.0.0.1"]] });
    await expect(follow("site.test", host)).rejects.toThrow(
      /^it redirects from a public address to a (loopback|private) one/,
    );
    expect(reached).toEqual([PUBLIC]);
  });

  test("goes outward or stays in its zone, and the user's own address may be anywhere", async () => {
    const { follow } = await newNetwork();
    expect(await follow("wiki.test", PRIVATE)).toBe(PRIVATE);
    expect(await follow("[::ffff:127.0.0.1]", "local.test", "wiki.test", "site.test", PUBLIC)).toBe(PUBLIC);
    await expect(follow("wiki.test", "local.test")).rejects.toThrow(
      "from a private address to a loopback one",
    );
    await expect(follow("wiki.test", "site.test", "wiki.test")).rejects.toThrow("from a public address");
  });

  test("connects to the address that was checked, whatever the name says next", async () => {
    const { follow, resolved } = await newNetwork({ "fickle.test": [[PUBLIC], [LOOPBACK]] });
    expect(await follow("site.test", "fickle.test")).toBe(PUBLIC);
    expect(resolved).toEqual(["site.test", "fickle.test"]);
  });

  test("to the same name is checked again", async () => {
    const { follow, reached } = await newNetwork({ "fickle.test": [[PUBLIC], [LOOPBACK]] });
    await expect(follow("fickle.test", "fickle.test")).rejects.toThrow("to a loopback one, 127.0.0.1");
    expect(reached).toEqual([PUBLIC]);
  });

  test("gains nothing from a name that has an inner address beside its public one", async () => {
    const { follow } = await newNetwork({
      "in.test": [[LOOPBACK, PUBLIC]],
      "out.test": [[PUBLIC, LOOPBACK]],
    });
    expect(await follow("site.test", "in.test")).toBe(PUBLIC);
    await expect(follow("out.test", "local.test")).rejects.toThrow("from a public address");
  });
});

describe("zones", () => {
  test.each([
    ["loopback", "127.255.0.1 0.0.0.0 ::1 :: 0:0:0:0:0:0:0:1"],
    ["link-local", "169.254.0.7 fe80::1 febf::1 fe80::1%lo"],
    ["private", "10.0.0.1 172.16.0.0 172.31.255.255 192.168.1.1 100.64.0.1 255.255.255.255 fd00::1 ff02::1"],
    ["private", "::10.0.0.1 ::ffff:0:10.0.0.1 2002:a00:1:: 2001:0:1::1 64:ff9b:1::a00:1"],
    ["public", "172.15.255.255 172.32.0.0 100.128.0.0 11.0.0.0 223.255.255.255 2a00::1 2001:200::1"],
  ])("%s: %s", (zone, addresses) => {
    for (const address of addresses.split(" ")) expect(zoneOf(address), address).toBe(zone);
  });

  test("an IPv4 address is in one zone in all its forms", () => {
    const first = fc.oneof(fc.constantFrom(0, 10, 100, 127, 169, 172, 192, 198), fc.nat(255));
    const second = fc.oneof(fc.constantFrom(16, 64, 168, 254), fc.nat(255));
    fc.assert(
      fc.property(fc.tuple(first, second, fc.nat(255), fc.nat(255)), (bytes) => {
        const address = bytes.join(".");
        const hex = Buffer.from(bytes).toString("hex").replace(/^..../, "$&:");
        for (const form of [`::ffff:${address}`, `::ffff:${hex}`, `64:ff9b::${hex}`])
          expect(zoneOf(form), form).toBe(zoneOf(address));
      }),
    );
  });

  test("only a link-local server may redirect to a link-local address", () => {
    const zones = ["public", "private", "link-local", "loopback"];
    expect(zones.filter((from) => mayRedirect(from, "link-local"))).toEqual(["link-local"]);
  });
});
