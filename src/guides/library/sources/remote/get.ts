// Makes one GET request, and refuses a redirect into a more private network zone (see zones.ts). The host
// name is resolved once, and the connection uses exactly the IP addresses that were checked. `fetch` cannot
// do that: it would resolve the name again, and might get another answer.
import type { LookupAddress } from "node:dns";
import { lookup } from "node:dns/promises";
import { once } from "node:events";
import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { isIP, type LookupFunction } from "node:net";
import { packageVersion } from "../../../../core/package.ts";
import { UnreadableSource } from "../unreadable.ts";
import { mayRedirect, type NetworkZone, zoneOf } from "./zones.ts";

export interface AddressResolver {
  resolve(name: string): Promise<LookupAddress[]>;
  zoneOf(address: string): NetworkZone;
}

export interface GetOptions {
  /**
   * The zone of the server that redirected here. Undefined for the address that the user gave, which may be
   * in any zone.
   */
  from: NetworkZone | undefined;
  network: AddressResolver;
  signal: AbortSignal;
}

export const SYSTEM_RESOLVER: AddressResolver = { resolve: (name) => lookup(name, { all: true }), zoneOf };

/**
 * The returned `zone` is that of the IP address that answered, because one host name may have addresses in
 * several zones.
 */
export async function get(
  url: URL,
  options: GetOptions,
): Promise<{ response: IncomingMessage; zone: NetworkZone }> {
  const { network, signal } = options;
  const host = url.hostname.replace(/^\[|\]$/g, "");
  // Node does not call `lookup` for a literal IP address, so that is checked here.
  if (isIP(host)) allowedAmong([{ address: host, family: isIP(host) }], options);
  const checkedLookup: LookupFunction = (name, { all }, answer) => {
    network
      .resolve(name)
      .then((addresses) => allowedAmong(addresses, options))
      .then(
        ([first, ...others]) =>
          all ? answer(null, [first, ...others]) : answer(null, first.address, first.family),
        (error: Error) => answer(error, []),
      );
  };
  const headers = {
    "user-agent": `waysign/${packageVersion()}`,
    accept: "text/html, */*;q=0.8",
    "accept-encoding": "gzip, br",
  };
  // `agent: false` prevents the reuse of a connection, which would skip the check.
  const requestOptions = { headers, signal, agent: false, lookup: checkedLookup };
  const request = (url.protocol === "https:" ? https : http).get(url, requestOptions);
  // An error after the headers also surfaces when the body is read. This handler only keeps it from being
  // unhandled.
  request.on("error", () => {});
  const [response] = (await once(request, "response")) as [IncomingMessage];
  const { remoteAddress } = response.socket;
  return { response, zone: remoteAddress ? network.zoneOf(remoteAddress) : "public" };
}

function allowedAmong(
  addresses: readonly LookupAddress[],
  { from, network }: GetOptions,
): [LookupAddress, ...LookupAddress[]] {
  const [first, ...others] = addresses.filter(
    ({ address }) => !from || mayRedirect(from, network.zoneOf(address)),
  );
  if (first) return [first, ...others];
  const { address = "" } = addresses[0] ?? {};
  throw new UnreadableSource(
    `it redirects from a ${from} address to a ${network.zoneOf(address)} one, ${address}`,
    "If you want the page that is there, add it by its own address.",
  );
}
