import { isAbsolute, resolve } from "node:path";

/** libpq allows `postgres://user@/db?host=/socket`, which the URL standard does not. */
const NO_HOST = /@(?=\/)/;

export function parseDatabaseUrl(text: string): URL | undefined {
  const address = text.replace(NO_HOST, "@localhost");
  const url = /^postgres(ql)?:\/\//.test(address) && URL.canParse(address) ? new URL(address) : undefined;
  // An unescaped / ? or # in a password ends the host early. Such an address is refused, or the password
  // would be shown as its host and path.
  const isSplitInPassword = url && (/@/.test(url.pathname + url.hash) || /^\?[^=]*@/.test(url.search));
  return isSplitInPassword ? undefined : url;
}

/** The address without its password and options. Only this form is ever shown or stored. */
export function publicAddress(text: string): string {
  const url = parseDatabaseUrl(text);
  if (!url) return "an invalid address";
  const user = url.username ? `${url.username}@` : "";
  const place = [...url.searchParams].filter(([name]) => ["host", "port", "dbname"].includes(name));
  const query = place.map(([name, value]) => `${name}=${value}`).join("&");
  return `postgres://${user}${url.host}${url.pathname}${query && `?${query}`}`;
}

/** Adds query parameters, unless the address has them already. */
export function withParameters(text: string, parameters: Record<string, string | undefined>): string {
  const url = parseDatabaseUrl(text);
  const has = (name: string): boolean =>
    Boolean(url?.searchParams.has(name) || (name === "password" && url?.password));
  const added = Object.entries(parameters).flatMap(([name, value]) =>
    value === undefined || has(name) ? [] : `${name}=${encodeURIComponent(value)}`,
  );
  return added.length === 0 ? text : `${text}${text.includes("?") ? "&" : "?"}${added.join("&")}`;
}

export function withoutParameters(text: string, names: readonly string[]): string {
  const [address = "", ...query] = text.split("?");
  const kept = query
    .join("?")
    .split("&")
    .filter((pair) => pair !== "" && !names.includes(percentDecoded(pair.replace(/=.*/s, ""))));
  return kept.length === 0 ? address : `${address}?${kept.join("&")}`;
}

/** A saved address is used from every folder, so the files that it names need their full paths. */
export function withFullPaths(text: string, folder: string): string {
  return text.replace(/(?<=[?&]ssl(?:rootcert|cert|key|crl|crldir)=)[^&]+/g, (given) => {
    const path = percentDecoded(given);
    return path === "system" || isAbsolute(path)
      ? given
      : resolve(folder, path).split("/").map(encodeURIComponent).join("/");
  });
}

/** Splits an address into its password and all the rest, options included. */
export function splitPassword(text: string): { url: string; password?: string } {
  const url = parseDatabaseUrl(text);
  const password = url?.searchParams.get("password") ?? percentDecoded(url?.password ?? "");
  const bare = text
    .replace(/^([^/]*\/\/[^:/]*):[^/]*@/, "$1@")
    .replace(/(?<=[?&])password=[^&]*&?/g, "")
    .replace(/[?&]$/, "");
  return password ? { url: bare, password } : { url: text };
}

/** Unlike `decodeURIComponent`, this takes a stray percent sign as itself, and does not throw. */
function percentDecoded(text: string): string {
  return text.replace(/(%[\da-f]{2})+/gi, (codes) =>
    Buffer.from(codes.replaceAll("%", ""), "hex").toString(),
  );
}
