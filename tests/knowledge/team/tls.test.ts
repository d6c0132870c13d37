// libpq's parameters for TLS and the login, against real servers, and against psql where it knows them.
import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chownSync, cpSync, mkdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { openServer } from "../../../src/knowledge/drivers/server.ts";
import { hasServer, runSql } from "../../support/engines.ts";
import { freePort, makeCertificate } from "../../support/network.ts";
import { findPostgres, serverFolder, startPostgres } from "../../support/postgres-server.ts";
import { UNPRIVILEGED } from "../../support/user.ts";

const PASSWORD = "wombat";
/** The role `localhost` is the name in the certificate, which serves as a client's too. */
const RULES = `local all all trust
hostssl all tls_only 127.0.0.1/32 scram-sha-256
hostnossl all plain_only 127.0.0.1/32 scram-sha-256
host all either 127.0.0.1/32 scram-sha-256
host all trusted 127.0.0.1/32 trust
host all cleartext 127.0.0.1/32 password
`;
const BY_CERTIFICATE = "hostssl all localhost 127.0.0.1/32 cert\n";
const ROLES = ["tls_only", "plain_only", "either", "trusted", "cleartext", "localhost"];
const HOW =
  "SELECT CASE WHEN ssl THEN 'tls' ELSE 'plain' END AS how FROM pg_stat_ssl WHERE pid = pg_backend_pid()";

describe.runIf(hasServer)("an address", () => {
  const servers = {};
  let [folder, own, other] = ["", undefined, undefined];

  beforeAll(async () => {
    folder = serverFolder();
    [own, other] = ["own", "other"].map((name) => {
      mkdirSync(join(folder, name));
      return makeCertificate(join(folder, name));
    });
    for (const hasTls of [true, false]) {
      const port = await freePort();
      const tls = ["ssl=on", `ssl_ca_file=${own.cert}`, "ssl_max_protocol_version=TLSv1.2"];
      const server = startPostgres(findPostgres(), {
        port,
        settings: ["listen_addresses=127.0.0.1", ...(hasTls ? tls : [])],
        prepare(data) {
          cpSync(dirname(own.cert), data, { recursive: true });
          if (UNPRIVILEGED) chownSync(join(data, "server.key"), UNPRIVILEGED.uid, UNPRIVILEGED.gid);
          writeFileSync(join(data, "pg_hba.conf"), RULES + (hasTls ? BY_CERTIFICATE : ""));
        },
      });
      servers[hasTls ? "tls" : "plain"] = { ...server, port };
      for (const role of ROLES)
        await runSql(`${server.address}/postgres`, `CREATE ROLE ${role} LOGIN PASSWORD '${PASSWORD}'`);
    }
  });
  afterAll(() => {
    for (const server of Object.values(servers)) server.stop();
    rmSync(folder, { recursive: true });
  });

  const at = (server, role, query = "", host = "localhost") =>
    `postgres://${role}@${host}:${servers[server].port}/postgres${query && `?${query}`}`;

  /** Connects, and gives "tls" or "plain" for the kind of connection, or else the error. */
  async function connect(url, env = {}, password = PASSWORD) {
    const db = openServer(url, { password, env: { HOME: folder, ...env } });
    const outcome = await db.query(HOW).then(
      ([{ how }]) => how,
      (error) => error,
    );
    await db.close();
    return outcome;
  }

  async function expectAsPsql(url, expected, env = {}) {
    const psql = join(dirname(realpathSync(join(findPostgres(), "initdb"))), "psql");
    const options = { env: { HOME: folder, PGPASSWORD: PASSWORD, ...env }, encoding: "utf8" };
    const theirs = spawnSync(psql, ["-XAtw", "-c", HOW, url], options).stdout.trim() || "refused";
    const ours = await connect(url, env);
    expect([ours instanceof Error ? "refused" : ours, theirs], `${url} ${ours}`).toEqual([
      expected,
      expected,
    ]);
  }

  test.each([
    // A server without TLS; then one with it, for a role that may use either, only TLS, or only none.
    ["", "plain", "tls", "tls", "plain"],
    ["disable", "plain", "plain", "refused", "plain"],
    ["allow", "plain", "plain", "tls", "plain"],
    ["prefer", "plain", "tls", "tls", "plain"],
    ["require", "refused", "tls", "tls", "refused"],
    ["verify-ca", "refused", "tls", "tls", "refused"],
    ["verify-full", "refused", "tls", "tls", "refused"],
    ["requier", "refused", "refused", "refused", "refused"],
  ])("with sslmode '%s' connects as psql does", async (mode, withoutTls, either, tlsOnly, plainOnly) => {
    const query = mode && `sslmode=${mode}${mode.startsWith("verify") ? `&sslrootcert=${own.cert}` : ""}`;
    await expectAsPsql(at("plain", "either", query), withoutTls);
    await expectAsPsql(at("tls", "either", query), either);
    await expectAsPsql(at("tls", "tls_only", query), tlsOnly);
    await expectAsPsql(at("tls", "plain_only", query), plainOnly);
  });

  test("has its authority, name, versions, client certificate and socket treated as psql does", async () => {
    for (const mode of ["require", "verify-ca", "verify-full"])
      await expectAsPsql(at("tls", "either", `sslmode=${mode}&sslrootcert=${other.cert}`), "refused");
    await expectAsPsql(at("tls", "either", "sslmode=verify-ca"), "refused");
    // It is the same address, under a name that the certificate lacks.
    const misnamed = (mode) => at("tls", "either", `sslmode=${mode}&sslrootcert=${own.cert}`, "2130706433");
    await expectAsPsql(misnamed("verify-ca"), "tls");
    expect((await connect(misnamed("verify-full"))).message).toMatch(/does not match/);

    await expectAsPsql(at("tls", "either", "sslmode=require&ssl_min_protocol_version=TLSv1.3"), "refused");
    await expectAsPsql(at("tls", "either", "sslmode=prefer&ssl_min_protocol_version=TLSv1.3"), "plain");
    await expectAsPsql(
      at("tls", "localhost", `sslmode=require&sslcert=${own.cert}&sslkey=${own.key}`),
      "tls",
    );
    await expectAsPsql(at("tls", "localhost", "sslmode=require"), "refused");
    await expectAsPsql(at("plain", "either", "requiressl=1"), "refused");
    await expectAsPsql(at("plain", "either", "gssencmode=require"), "refused");
    await expectAsPsql(`${servers.tls.address}/postgres?sslmode=verify-full`, "plain");
  });

  test("falls back on libpq's variables and usual files", async () => {
    await expectAsPsql(at("plain", "either"), "refused", { PGSSLMODE: "require" });
    await expectAsPsql(at("plain", "either", "sslmode=prefer"), "plain", { PGSSLMODE: "require" });
    await expectAsPsql(at("tls", "either"), "tls", { PGSSLMODE: "verify-full", PGSSLROOTCERT: own.cert });
    const HOME = join(folder, "home");
    for (const [{ cert }, expected] of [
      [own, "tls"],
      [other, "refused"],
    ]) {
      cpSync(cert, join(HOME, ".postgresql/root.crt"));
      for (const mode of ["require", "verify-full"])
        await expectAsPsql(at("tls", "either", `sslmode=${mode}`), expected, { HOME });
    }
  });

  test("refuses a certificate that has been revoked", async () => {
    writeFileSync(join(folder, "index"), "");
    writeFileSync(
      join(folder, "ca.cnf"),
      "[ca]\ndefault_ca=a\n[a]\ndatabase=index\ndefault_md=sha256\ndefault_crl_days=1",
    );
    const authority = ["ca", "-config", "ca.cnf", "-cert", own.cert, "-keyfile", own.key];
    const openssl = (...args) =>
      execFileSync("openssl", [...authority, ...args], { cwd: folder, stdio: "pipe" });
    const url = at("tls", "either", `sslmode=verify-full&sslrootcert=${own.cert}&sslcrl=${folder}/crl`);
    openssl("-gencrl", "-out", "crl");
    await expectAsPsql(url, "tls");
    openssl("-revoke", own.cert);
    openssl("-gencrl", "-out", "crl");
    await expectAsPsql(url, "refused");
  });

  test("with sslrootcert=system trusts the system's authorities, and only in full", async () => {
    const url = at("tls", "either", "sslrootcert=system");
    expect(await connect(url, { SSL_CERT_FILE: own.cert })).toBe("tls");
    expect((await connect(url)).message).toMatch(/self.signed certificate/);
    expect(await connect(`${url}&sslmode=require`)).toMatchObject({ code: "bad_config" });
  });

  test("that asks for TLS without a mode is verified in full", async () => {
    for (const query of [`sslrootcert=${other.cert}`, "ssl=true", `sslcert=${own.cert}&sslkey=${own.key}`])
      expect((await connect(at("tls", "either", query), { PGSSLMODE: "prefer" })).message).toMatch(
        /certificate/,
      );
  });

  test("with channel_binding=require or require_auth takes only such a login", async () => {
    await expectAsPsql(at("tls", "either", "channel_binding=require"), "tls");
    await expectAsPsql(at("plain", "either", "channel_binding=prefer"), "plain");
    await expectAsPsql(at("plain", "either", "channel_binding=require"), "refused");
    for (const role of ["trusted", "cleartext", "plain_only"])
      await expectAsPsql(at("tls", role, "channel_binding=require"), "refused");

    const admitted = async (methods) => {
      const roles = ["either", "trusted", "cleartext"];
      const outcomes = await Promise.all(
        roles.map((role) => connect(at("tls", role, `require_auth=${methods}`))),
      );
      return roles.filter((_, n) => outcomes[n] === "tls");
    };
    expect(await admitted("scram-sha-256")).toEqual(["either"]);
    expect(await admitted("none,password")).toEqual(["trusted", "cleartext"]);
    expect(await admitted("!password,!md5")).toEqual(["either", "trusted"]);
    expect(await admitted("none,!md5")).toEqual([]);
  });

  test("with channel_binding=require sends no password to a server that asks for it in the clear", async () => {
    let sent = "";
    const askForPassword = Buffer.from([0x52, 0, 0, 0, 8, 0, 0, 0, 3]);
    const server = createServer((socket) => {
      socket.once("data", () => socket.write(askForPassword)).on("error", () => {});
      socket.on("data", (bytes) => {
        sent += bytes;
      });
      socket.on("close", () => server.emit("hung up"));
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close());
    const url = `postgres://app@127.0.0.1:${server.address().port}/shop?sslmode=disable&channel_binding=require`;
    const [error] = await Promise.all([connect(url), once(server, "hung up")]);
    expect([error.message, sent.includes("shop"), sent.includes(PASSWORD)]).toEqual([
      expect.stringContaining("channel_binding"),
      true,
      false,
    ]);
  });

  test("names the fault that matters, whichever attempt ran into it", async () => {
    for (const url of [at("plain", "either"), at("tls", "tls_only"), at("tls", "tls_only", "sslmode=allow")])
      expect((await connect(url, {}, "wrong")).message).toContain("password authentication failed");
    expect((await connect(at("plain", "tls_only", "sslmode=allow"))).message).toContain("pg_hba.conf");
    expect((await connect(at("tls", "either", "sslrootcert=/missing.pem"))).next).toContain("full path");
  });
});
