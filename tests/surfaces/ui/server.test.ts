// The page's HTTP server: its routes, headers, key and lifetime.

import { chmodSync, readdirSync, readFileSync } from "node:fs";
import { request } from "node:http";
import { delimiter, join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { routeOf } from "../../../src/surfaces/service/operations.ts";
import { PAGE_OPERATIONS } from "../../../src/surfaces/ui/server/operations.ts";
import { dropBytecode } from "../../support/bytecode.ts";
import { silentPort } from "../../support/network.ts";
import { boardSandbox, SOON } from "../../support/sandbox.ts";
import { writeFiles } from "../../support/scratch.ts";
import { startPage } from "./support.ts";

function send(url, path, headers = {}, body = undefined) {
  return new Promise((resolve, reject) => {
    request(new URL(path, url), { method: body === undefined ? "GET" : "POST", headers, agent: false })
      .on("response", async (reply) =>
        resolve({ status: reply.statusCode, headers: reply.headers, body: await text(reply) }),
      )
      .on("error", reject)
      .end(body);
  });
}

const authHeader = (url) => ({ authorization: `Bearer ${new URL(url).searchParams.get("key")}` });

async function served() {
  const sandbox = boardSandbox();
  return { ...sandbox, ...(await startPage({ start: (args) => sandbox.box.start(sandbox.repo, args) })) };
}

test("each operation is at the route that the service would give it", () => {
  for (const [route, operation] of Object.entries(PAGE_OPERATIONS))
    expect(routeOf({ operation })).toBe(`/api/${route}`);
});

test("the page comes under a strict policy, and sets no cookie", async () => {
  const { url } = await served();
  const { status, headers } = await send(url, url);
  expect([new URL(url).hostname, status, headers["set-cookie"]]).toEqual(["127.0.0.1", 200, undefined]);
  expect(headers["referrer-policy"]).toBe("no-referrer");

  const policy = (await send(url, "/")).headers["content-security-policy"];
  expect(policy).toMatch(/default-src 'none'.*frame-ancestors 'none'.*require-trusted-types-for 'script'/);
  expect(policy).not.toContain("unsafe");
});

test("the API requires the key and its own Host and Origin, and answers as the command does", async () => {
  const { url, box, repo, add } = await served();
  await add("Add refunds");
  const { authorization } = authHeader(url);
  const statusWith = async (headers, body = "{}", path = "/api/task/list") =>
    (await send(url, path, headers, body)).status;
  expect(await statusWith({})).toBe(401);
  expect((await send(url, "/api/events")).status).toBe(401);
  expect(await statusWith({ authorization: `${authorization}x` })).toBe(401);
  expect(await statusWith({ authorization, host: "other.example" })).toBe(403);
  expect(await statusWith({ authorization, origin: "http://127.0.0.1:3000" })).toBe(403);
  expect(await statusWith({ authorization, origin: "null" })).toBe(403);
  expect(await statusWith({ authorization }, "[")).toBe(400);
  expect(await statusWith({ authorization }, "{}", "/api/init")).toBe(404);
  expect(await statusWith({ authorization, "content-length": 2 ** 23 })).toBe(413);
  expect(await statusWith({ authorization }, '{"task": "T-001", "reason": "Mine"}', "/api/release")).toBe(
    409,
  );

  const { body } = await send(url, "/api/task/list", { authorization }, "{}");
  expect(JSON.parse(body)).toEqual(await box.json(repo, ["task", "list"]));
});

test("it ends at once on a signal, although a stream is open", async () => {
  const { url, child, ended } = await served();
  const events = await fetch(new URL("/api/events", url), { headers: authHeader(url) });
  child.kill("SIGINT");
  expect(await events.text()).toMatch(/^data: \{"picture"/);
  expect(await ended).toMatchObject({ code: 0, stderr: "" });
});

test("a port that is taken is named", async () => {
  const { box, repo } = boardSandbox();
  const { error } = await box.json(repo, ["ui", "--no-open", "--port", String(await silentPort())], {
    exit: 5,
  });
  expect(error.next).toContain("--port");
});

test("the browser is opened with a key that works once", async () => {
  const { box, repo } = boardSandbox();
  const bin = box.folder("bin");
  for (const name of ["xdg-open", "open"]) {
    writeFiles(bin, { [name]: `#!/bin/sh\necho "$1" > "${bin}/part" && mv "${bin}/part" "${bin}/opened"\n` });
    chmodSync(join(bin, name), 0o755);
  }
  const { output } = box.start(repo, ["ui"], { env: { PATH: `${bin}${delimiter}${box.env.PATH}` } });
  await expect.poll(() => readdirSync(bin), SOON).toContain("opened");
  const [opened, printed] = [
    readFileSync(join(bin, "opened"), "utf8").trim(),
    /http\S+/.exec(output.stdout)[0],
  ];
  expect((await send(opened, "/api/status", authHeader(opened), "{}")).status).toBe(401);
  const landings = [];
  for (const url of [opened, opened, printed, printed]) landings.push((await fetch(url)).url);
  expect(landings).toEqual([printed, new URL("/", printed).href, printed, printed]);
});

test("`demo --ui` serves the demo's data, and leaves nothing behind", async () => {
  const { box } = boardSandbox();
  dropBytecode(box.env.WAYSIGN_HOME);
  const env = { TMPDIR: box.folder("tmp") };
  const { child, output, ended } = box.start(env.TMPDIR, ["demo", "--ui", "--no-open", "--json"], { env });
  await expect.poll(() => output.stdout, { timeout: 200_000 }).toContain("\n");
  const { url } = JSON.parse(output.stdout);
  const { authorization } = authHeader(url);
  const ask = async (route) => JSON.parse((await send(url, `/api/${route}`, { authorization }, "{}")).body);
  const status = await ask("status");
  expect(status).toMatchObject({ agents: { length: 8 }, conflicts: [{ path: "cart.js" }] });
  expect(JSON.stringify(status.agents)).toContain("Should a partial refund give the coupon back");
  expect(await ask("stats")).toMatchObject({ fixes_by_origin: { observed: 3, recorded: 1 } });
  expect(await ask("case/list")).toMatchObject({ waiting: [{ lacks: [] }] });

  child.kill("SIGINT");
  expect(await ended).toMatchObject({ code: 0, stdout: `${JSON.stringify({ url })}\n` });
  expect([readdirSync(env.TMPDIR), readdirSync(box.env.WAYSIGN_HOME)]).toEqual([[], []]);
}, 240_000);
