/** libpq allows `postgres://user@/db?host=/socket`, which the URL standard does not. */
const NO_HOST = /@(?=\/)/;

export function parseDatabaseUrl(text: string): URL | undefined {
  const address = text.replace(NO_HOST, "@localhost");
  const url = /^postgres(ql)?:\/\//.test(address) && URL.canParse(address) ? new URL(address) : undefined;
  // A bare / ? or # in a password ends the host early, and the password would be shown as host and path.
  const isSplitInPassword = url && (/@/.test(url.pathname + url.hash) || /^\?[^=]*@/.test(url.search));
  return isSplitInPassword ? undefined : url;
}

/** The address without its password or options: all of it that is ever shown or stored. */
export function publicAddress(text: string): string {
  const url = parseDatabaseUrl(text);
  if (!url) return "an invalid address";
  const user = url.username ? `${url.username}@` : "";
  const place = [...url.searchParams].filter(([name]) => ["host", "port", "dbname"].includes(name));
  const query = place.map(([name, value]) => `${name}=${value}`).join("&");
  return `postgres://${user}${url.host}${url.pathname}${query && `?${query}`}`;
}
