// Turns an address's TLS parameters into Node's TLS options, reading the certificates and keys that they
// name.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type ConnectionOptions, rootCertificates } from "node:tls";
import { readIfPresent } from "../../core/files/files.ts";
import { type Env, homeFolder } from "../../core/files/paths.ts";
import type { ConnectionSecurity } from "./server-security.ts";

/** Where Debian, Red Hat, SUSE, and macOS or Alpine keep the authorities that they trust. */
const SYSTEM_BUNDLES = [
  "/etc/ssl/certs/ca-certificates.crt",
  "/etc/pki/tls/certs/ca-bundle.crt",
  "/etc/ssl/ca-bundle.pem",
  "/etc/ssl/cert.pem",
];
/** OpenSSL finds a file in a folder by a name that is made of a hash. */
const HASHED_NAME = { authority: /^[\da-f]{8}\.\d+$/, revoked: /^[\da-f]{8}\.r\d+$/ };
const REVOCATION_LIST = /-----BEGIN X509 CRL-----[^-]+-----END X509 CRL-----/g;

export function tlsOptions(security: ConnectionSecurity, env: Env): ConnectionOptions {
  const { minVersion, maxVersion, client } = security;
  const cert = client && namedOrUsual(client.cert, "postgresql.crt", env);
  const key = cert && namedOrUsual(client?.key, "postgresql.key", env);
  return {
    minVersion,
    maxVersion,
    ...(cert && { cert, key, passphrase: client?.passphrase }),
    ...checks(security, env),
  };
}

function checks({ mode, authority, revoked }: ConnectionSecurity, env: Env): ConnectionOptions {
  // libpq would verify the certificate here too if it knew an authority, but on failure would only go on
  // without TLS.
  if (mode === "allow" || mode === "prefer") return { rejectUnauthorized: false };
  const own = authority === "system" ? systemAuthorities(env) : namedOrUsual(authority, "root.crt", env);
  if (mode === "require" && own === undefined) return { rejectUnauthorized: false };
  if (mode === "verify-ca" && own === undefined)
    throw new Error("sslmode=verify-ca needs the certificate of the server's authority");
  // `rejectUnauthorized` is set explicitly, so that NODE_TLS_REJECT_UNAUTHORIZED cannot turn the check off.
  const checked = { rejectUnauthorized: true, ca: own, crl: revocationLists(revoked, env) };
  if (mode !== "verify-full") return { ...checked, checkServerIdentity: () => undefined };
  // ~/.postgresql/root.crt may be meant for another server, so it adds to Node's authorities and does not
  // replace them.
  return !authority && own ? { ...checked, ca: [...nodeAuthorities(env), own].flat() } : checked;
}

/**
 * Reads the file that the address names, which must exist, or else libpq's default in ~/.postgresql, which
 * need not.
 */
function namedOrUsual(named: string | undefined, usual: string, env: Env): string | undefined {
  const path = named ?? join(homeFolder(env), ".postgresql", usual);
  return named || existsSync(path) ? readFileSync(path, "utf8") : undefined;
}

function nodeAuthorities({ NODE_EXTRA_CA_CERTS: extra }: Env): string[] {
  return [...rootCertificates, (extra && readIfPresent(extra)) || []].flat();
}

function systemAuthorities(env: Env): string[] {
  const bundle = env.SSL_CERT_FILE || SYSTEM_BUNDLES.find(existsSync);
  const folders = env.SSL_CERT_DIR?.split(delimiter).filter(existsSync) ?? [];
  return [
    ...(bundle ? [readFileSync(bundle, "utf8")] : nodeAuthorities(env)),
    ...folders.flatMap((folder) => filesIn(folder, HASHED_NAME.authority)),
  ];
}

/** Splits the files into single revocation lists, because Node reads only the first list in a string. */
function revocationLists({ file, folder }: ConnectionSecurity["revoked"], env: Env): string[] | undefined {
  const texts = [
    folder && !file ? undefined : namedOrUsual(file, "root.crl", env),
    ...(folder ? filesIn(folder, HASHED_NAME.revoked) : []),
  ].filter((text) => text !== undefined);
  return texts.length > 0 ? texts.flatMap((text) => text.match(REVOCATION_LIST) ?? text) : undefined;
}

function filesIn(folder: string, name: RegExp): string[] {
  return readdirSync(folder)
    .filter((file) => name.test(file))
    .flatMap((file) => readIfPresent(join(folder, file)) ?? []);
}
