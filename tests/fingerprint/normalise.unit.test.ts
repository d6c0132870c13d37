import fc from "fast-check";
import { expect, test } from "vitest";
import { normalise } from "../../src/fingerprint/normalisation/normalise.ts";
import { SEEDED } from "./support.ts";

const SAME = [
  ["open '/home/<user>/shop/.env'", "open '/srv/ci/build-7/.env'"],
  ["open 'C:\\Users\\<user>\\shop\\config\\db.yml'", "open '/builds/shop/config/db.yml'"],
  ["no manifest in /srv/shop", "no manifest in /srv/feature-x"],
  ["src\\a.ts(3,7) and b.py:12", "src/a.ts:41:1 and b.py:9"],
  ["declared twice (a.js 2:4)", "declared twice (a.js 114:9)"],
  ["in a.conf:2:6-13 and b.conf:1:2-3:4", "in a.conf:9:8-15 and b.conf:7:2-9:1"],
  ["pays the order 0.012s", "pays the order"],
  ["3. a.js is unused", "14. a.js is unused"],
  ["lint: shop.1:2:2: no title", "lint: shop.1:114:7: no title"],
  ["E: a.sh[1]: no folder", "E: a.sh[113]: no folder"],
  ["at line 3, column 7", "at line 90, column 1"],
  ["at 2025-03-01T10:00:00.123Z after 12ms", "at 2026-01-09 23:59:01 after 1.5s"],
  ["GET http://127.0.0.1:41381/a", "GET http://127.0.0.1:55002/a"],
  ["pid 12 at 0x7ffd1234abcd", "pid 9913 at 0x55aa00ff1100"],
  ["object 3f2a9c1d in /tmp/tmp.k9q6FOvdsE", "object 77be01aa in /tmp/tmp.shpkhgPNTR"],
  ["read /tmp/shop-a1B2c3", "read /tmp/shop-Zq9x0P"],
  ["request id: 7KQ2M9", "request id: X01PLM"],
  ["sh: 1: rimraf: not found", "bash: line 4: rimraf: command not found"],
  ["zsh: command not found: rimraf", "/bin/sh: rimraf: command not found"],
  ["‘x’ undeclared; did you mean ‘y’?", "'x' undeclared"],
  ["Key (sku)=(a) already exists", "Key (sku)=(b) already exists"],
  ["<time> 15157 cache.go:265] in a.conf:8", "<time> 812 cache.go:12] in a.conf:22"],
  ["ci.sh: line 4: rimraf: command not found", "rimraf: command not found"],
];

const DIFFERENT = [
  ["connect 127.0.0.1:5432", "connect 127.0.0.1:6379"],
  ["connect db.prod:5432", "connect db.prod:6379"],
  ["connect 127.0.0.1:50051", "connect 127.0.0.1:50052"],
  ["wrong ratio (want 16:9, got 1)", "wrong ratio (want 4:3, got 1)"],
  ["status 404", "status 401"],
  ["needs node 18.2.0", "needs node 20.1.0"],
  ["No module named 'psycopg'", "No module named 'psycopg2'"],
  ["HRESULT 0x80070005", "HRESULT 0x80070002"],
  ["GET /api/v1/orders", "GET /api/v2/orders"],
  ["open /etc/a/config", "open /etc/b/config"],
  ["open /srv/shop/config/dev/db.yml", "open /srv/shop/config/prod/db.yml"],
  ["open /srv/shop/cart/index.js", "open /srv/shop/user/index.js"],
  ["Cannot find module './config'", "Cannot find module 'config'"],
  ["expected 1700000000 to be 5", "expected 1700000000 to be 6"],
];

test.each(SAME)("%s is %s", (one, other) => {
  expect(normalise(one)).toBe(normalise(other));
});

test.each(DIFFERENT)("%s is not %s", (one, other) => {
  expect(normalise(one)).not.toBe(normalise(other));
});

test("normalising twice changes nothing", () => {
  const words = [...SAME, ...DIFFERENT].flat().flatMap((line) => line.split(" "));
  const fragment = fc.oneof(
    fc.constantFrom(...words),
    fc.constantFrom(" ", ":", "/"),
    fc.string({ maxLength: 3 }),
  );
  const property = fc.property(fc.array(fragment), (parts) => {
    const once = normalise(parts.join(""));
    expect(normalise(once)).toBe(once);
  });
  fc.assert(property, { ...SEEDED, numRuns: 3000 });
});
