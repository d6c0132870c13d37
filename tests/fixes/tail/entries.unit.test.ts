import { expect, test } from "vitest";
import { EntryGrouper } from "../../../src/fixes/tail/entries.ts";

function entriesOf(log) {
  const grouper = new EntryGrouper();
  return [...log.split("\n").map((line) => grouper.add(line, 0)), grouper.flush()].filter(Boolean);
}

const traces = {
  Node: "Error: Cannot find module 'zod'\nRequire stack:\n- app.js\n    at load (app.js:1:1) {\n  code: 'MODULE_NOT_FOUND'\n}",
  "Python, with a chain of causes":
    'Traceback (most recent call last):\n  File "a.py", line 1\n    f()\nKeyError: 1\n\nDuring handling of the above exception, another exception occurred:\n\nTraceback (most recent call last):\n  File "a.py", line 3\nValueError: no',
  "Python's logger":
    'ERROR:root:request failed\nTraceback (most recent call last):\n  File "a.py", line 1\nKeyError: 1',
  Java: "2026-01-01 10:00:00.123 [main] ERROR shop.Pay - refund failed\njava.lang.IllegalStateException: no\n\tat Pay.run(Pay.java:3)\nCaused by: java.io.IOException: disk\n\t... 3 more",
  Go: "panic: assignment to entry in nil map\n\ngoroutine 1 [running]:\nmain.main()\n\t/app/main.go:5 +0x1d",
  Rust: "thread 'main' panicked at src/main.rs:2:5:\nindex out of bounds\nnote: run with `RUST_BACKTRACE=1`",
  "a trace with a time on every line":
    "2026-01-01T10:00:00Z TypeError: no\n2026-01-01T10:00:00Z     at f (a.js:1:1)",
  "a one-line error": "ERROR payment declined",
  "Python's dashes": "2026-01-01 10:00:00,123 - shop - 4711 - ERROR - refund failed",
  "fields parted by tabs": "2026-01-01T10:00:00.123Z\tERROR\tapp/main.go:12\trefund failed",
  "fields parted by bars": "2026-01-01 10:00:00|shop|ERROR|refund failed",
  PostgreSQL:
    "2026-01-01 10:00:00 UTC [41] ERROR:  duplicate key\n2026-01-01 10:00:00 UTC [41] DETAIL:  Key (id)=(1) exists.",
};

test.each(Object.entries(traces))("%s is one entry, and twice it is two", (_, trace) => {
  const texts = entriesOf(`listening on 3000\n${trace}\n${trace}\nGET /health 200`).map(({ lines }) =>
    lines.join("\n"),
  );
  expect(texts).toEqual(["listening on 3000", trace, trace, "GET /health 200"]);
});

test.each([
  ["2026-01-01 10:00:00 INFO retrying after an error", "other"],
  ["[2026-01-01 10:00:00] production.ERROR: no route", "error"],
  ["2026/01/01 10:00:00 [emerg] 7#7: bind() failed", "error"],
  ['time="10:00" level=warning msg="slow"', "other"],
  ['{"level":50,"msg":"no"}', "error"],
  ['{"level":"info","msg":"error budget is fine"}', "other"],
  ['{"log.level":"info","message":"retry after error"}', "other"],
  ["E0101 10:00:00.123456 1 lease.go:7] lease lost", "error"],
  ["TypeError: no", undefined],
])("%s has the level %s", (line, level) => expect(entriesOf(line)[0].level).toBe(level));

test("a line of JSON gives its message and its stack", () => {
  const line = JSON.stringify({
    level: "error",
    time: 1,
    msg: "refund failed",
    err: { stack: "Error: no\n    at f (a.js:1:1)" },
  });
  expect(entriesOf(line)[0].lines).toEqual(["refund failed\nError: no\n    at f (a.js:1:1)"]);
});
