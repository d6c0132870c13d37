// Reads the TLS and login parameters of a PostgreSQL address by libpq's rules, so that an address means the
// same to waysign as to psql, except for two defaults: `channel_binding` is off, and `ssl=true` verifies the
// certificate. The `pg` package knows only some of the parameters and interprets those differently, so they
// are removed from the address that it gets.
import type { SecureVersion } from "node:tls";
import { WaysignError } from "../../core/errors.ts";
import type { Env } from "../../core/files/paths.ts";
import { parseDatabaseUrl, publicAddress } from "../../core/settings/database-url.ts";

/** Each parameter, with the environment variable that is used if the address lacks it. */
const VARIABLES = {
  sslmode: "PGSSLMODE",
  sslrootcert: "PGSSLROOTCERT",
  sslcert: "PGSSLCERT",
  sslkey: "PGSSLKEY",
  sslcertmode: "PGSSLCERTMODE",
  sslcrl: "PGSSLCRL",
  sslcrldir: "PGSSLCRLDIR",
  sslnegotiation: "PGSSLNEGOTIATION",
  ssl_min_protocol_version: "PGSSLMINPROTOCOLVERSION",
  ssl_max_protocol_version: "PGSSLMAXPROTOCOLVERSION",
  channel_binding: "PGCHANNELBINDING",
  require_auth: "PGREQUIREAUTH",
  gssencmode: "PGGSSENCMODE",
  requirepeer: "PGREQUIREPEER",
  requiressl: "PGREQUIRESSL",
  sslpassword: null,
  ssl: null,
};

export const SECURITY_PARAMETERS = Object.keys(VARIABLES);

/** For each `sslmode`, the attempts to connect in order: true is with TLS, and false without. */
const ATTEMPTS = {
  disable: [false],
  allow: [false, true],
  prefer: [true, false],
  require: [true],
  "verify-ca": [true],
  "verify-full": [true],
};

const SSL_MODES = Object.keys(ATTEMPTS) as SslMode[];
const TLS_VERSIONS = ["TLSv1", "TLSv1.1", "TLSv1.2", "TLSv1.3"] as const;
const LOGIN_METHODS = ["none", "password", "md5", "scram-sha-256", "gss", "sspi", "oauth"] as const;

type Parameter = keyof typeof VARIABLES;
type SslMode = keyof typeof ATTEMPTS;

export type LoginMethod = (typeof LOGIN_METHODS)[number];

export interface ConnectionSecurity {
  mode: SslMode;
  /** Whether each attempt to connect uses TLS, in order. */
  attempts: boolean[];
  negotiation: "postgres" | "direct";
  /**
   * The file of the certificate authority, or "system" for the authorities that the operating system trusts.
   */
  authority?: string;
  revoked: { file?: string; folder?: string };
  /** The client's certificate. It is undefined if `sslcertmode=disable` forbids sending one. */
  client?: { cert?: string; key?: string; passphrase?: string };
  minVersion?: SecureVersion;
  maxVersion?: SecureVersion;
  channelBinding: "disable" | "prefer" | "require";
  loginMethods: readonly LoginMethod[];
}

/** Throws for parameters that psql would refuse, and for requirements that waysign does not support. */
export function securityOf(url: string, env: Env, { isSocket }: { isSocket: boolean }): ConnectionSecurity {
  const query = parseDatabaseUrl(url)?.searchParams;
  const inAddress = (name: Parameter): string | undefined => query?.getAll(name).at(-1) || undefined;
  const given = (name: Parameter): string | undefined =>
    inAddress(name) ?? (env[VARIABLES[name] ?? ""] || undefined);

  function refuse(why: string): never {
    throw new WaysignError("bad_config", {
      message: `Cannot connect to ${publicAddress(url)}: ${why}.`,
      next: "Correct that parameter in the address that `waysign config` shows, or its PG… variable.",
    });
  }

  function oneOf<Value extends string>(name: Parameter, values: readonly Value[]): Value | undefined {
    const text = given(name)?.toLowerCase();
    const value = values.find((one) => one.toLowerCase() === text);
    return text === undefined || value ? value : refuse(`${name} must be one of ${values.join(", ")}`);
  }

  const authority = given("sslrootcert");
  const usualMode = given("requiressl") === "1" ? "require" : "prefer";
  const mode =
    impliedMode(inAddress) ??
    oneOf("sslmode", SSL_MODES) ??
    (authority === "system" ? "verify-full" : usualMode);
  const negotiation = oneOf("sslnegotiation", ["postgres", "direct"]) ?? "postgres";
  const certificateMode = oneOf("sslcertmode", ["disable", "allow", "require"]);
  const demandsGss = oneOf("gssencmode", ["disable", "prefer", "require"]) === "require";

  if (authority === "system" && mode !== "verify-full")
    refuse("sslrootcert=system needs sslmode=verify-full");
  if (negotiation === "direct" && ATTEMPTS[mode].includes(false))
    refuse("sslnegotiation=direct needs sslmode=require or stricter");
  if (certificateMode === "require") refuse("waysign does not support sslcertmode=require");
  if (demandsGss && !isSocket) refuse("waysign does not support gssencmode=require");
  if (given("requirepeer") && isSocket) refuse("waysign does not support requirepeer");

  return {
    mode,
    attempts: isSocket ? [false] : ATTEMPTS[mode],
    negotiation,
    authority,
    revoked: { file: given("sslcrl"), folder: given("sslcrldir") },
    client:
      certificateMode === "disable"
        ? undefined
        : { cert: given("sslcert"), key: given("sslkey"), passphrase: given("sslpassword") },
    minVersion: oneOf("ssl_min_protocol_version", TLS_VERSIONS),
    maxVersion: oneOf("ssl_max_protocol_version", TLS_VERSIONS),
    // libpq's default is `prefer`, but that stops no attacker, and fails with certificates such as Ed25519's.
    channelBinding: oneOf("channel_binding", ["disable", "prefer", "require"]) ?? "disable",
    loginMethods:
      loginMethodsOf(given("require_auth")) ??
      refuse(`require_auth must list some of ${LOGIN_METHODS.join(", ")}, either all with ! or all without`),
  };
}

/**
 * An address that asks for TLS without an `sslmode`, as with `ssl=true`, gets "verify-full". This is stricter
 * than libpq.
 */
function impliedMode(inAddress: (name: Parameter) => string | undefined): SslMode | undefined {
  if (inAddress("sslmode")) return undefined;
  const ssl = inAddress("ssl");
  const namesFile = (["sslrootcert", "sslcert", "sslkey"] as const).some(inAddress);
  if (namesFile || ssl === "true" || ssl === "1" || inAddress("sslnegotiation") === "direct")
    return "verify-full";
  return ssl === "no-verify" || inAddress("requiressl") === "1" ? "require" : undefined;
}

/** Parses `require_auth`, such as "md5,scram-sha-256" or "!password". Gives undefined for an invalid list. */
function loginMethodsOf(list: string | undefined): readonly LoginMethod[] | undefined {
  if (list === undefined) return LOGIN_METHODS;
  const entries = list.split(",");
  const prefix = list.startsWith("!") ? "!" : "";
  const named = LOGIN_METHODS.filter((method) => entries.includes(prefix + method));
  if (named.length !== entries.length) return undefined;
  return prefix ? LOGIN_METHODS.filter((method) => !named.includes(method)) : named;
}
