import { request as httpRequest } from "node:http";
import { request as httpsRequest } from "node:https";
import { json } from "node:stream/consumers";
import { expect } from "vitest";
import { newServerDatabase } from "../../support/engines.ts";
import { Sandbox, SOON } from "../../support/sandbox.ts";

export const SHOP = "git.example/team/shop";

/** A repository, and an empty database on the tests' server. */
export async function newTeam(url = undefined) {
  const box = new Sandbox({ firstStart: true });
  const repo = box.repo({}, `https://${SHOP}.git`);
  const database = { WAYSIGN_DATABASE_URL: url ?? (await newServerDatabase()) };

  /** A clone on a machine of its own. Nothing there syncs unless it is told to. */
  function member(name, variables = database, cwd = box.clone(repo)) {
    const env = box.machine({ WAYSIGN_MACHINE: name, SANDBOX_RUNTIME: "1", ...variables }, true);
    const here = (options = {}) => ({ as: name, ...options, env: { ...env, ...options.env } });
    return {
      cwd,
      env,
      start: (args, options) => box.start(cwd, args, here(options)),
      cli: (args, options) => box.cli(cwd, args, here(options)),
      json: (args, options) => box.json(cwd, args, here(options)),
      jsonAtTerminal: (args, options) => box.jsonAtTerminal(cwd, args, here(options)),
      record: (output, options) => box.record(cwd, output, here(options)),
      recordWithFix: (output, text) => box.recordWithFix(cwd, output, text, here()),
    };
  }
  return { box, repo, url: database.WAYSIGN_DATABASE_URL, member };
}

export async function startService(operator, ...flags) {
  const { child, output, ended } = operator.start(["serve", "--port", "0", "--json", ...flags]);
  await expect.poll(() => output.stdout, SOON).toContain("\n");
  const { url, error } = JSON.parse(output.stdout);
  expect(error).toBeUndefined();

  function send(path, { token = undefined, body = undefined, headers = {}, ...options } = {}) {
    const request = url.startsWith("https") ? httpsRequest : httpRequest;
    const allHeaders = { ...(token && { authorization: `Bearer ${token}` }), ...headers };
    return new Promise((resolve, reject) => {
      request(url + path, { method: body ? "POST" : "GET", headers: allHeaders, agent: false, ...options })
        .on("response", async (reply) =>
          resolve({ status: reply.statusCode, headers: reply.headers, body: await json(reply) }),
        )
        .on("error", reject)
        .end(typeof body === "object" ? JSON.stringify(body) : body);
    });
  }
  const api = (token, operation, body = {}) => send(`/api/${operation}`, { token, body });
  return { url, child, output, ended, send, api };
}

export async function newToken(operator, name, ...flags) {
  return (await operator.json(["token", "create", name, ...flags])).token;
}
