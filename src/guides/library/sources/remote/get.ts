// One GET. A name is resolved once, and the connection goes to the very addresses that were checked.
// `fetch` cannot do that: it would resolve the name again, and might get another answer.
import type { LookupAddress } from "node:dns";
import { lookup } from "node:dns/promises";
import { once } from "node:events";
import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { isIP, type LookupFunction } from "node:net";
import { packageVersion } from "../../../../core/package.ts";
import { Unreadable } from "../unreadable.ts";
import { mayRedirect, type Zone, zoneOf } from "./zones.ts";

export interface Network {
  resolve(name: string): Promise<LookupAddress[]>;
  zoneOf(address: string): Zone;
}

export interface Getting {
  /** Of the server that redirected. Undefined for the user's own address, which may be anywhere. */
  from: Zone | undefined;
  network: Network;
  signal: AbortSignal;
}

export const SYSTEM_NETWORK: Network = { resolve: (name) => lookup(name, { all: true }), zoneOf };

/** `zone` is that of the address that answered, since a name may have addresses in several. */
export async function get(url: URL, getting: Getting): Promise<{ response: IncomingMessage; zone: Zone }> {
  const { network, signal } = getting;
  const host = url.hostname.replace(/^\[|\]$/g, "");
  // Node looks up only names.
  if (isIP(host)) allowedAmong([{ address: host, family: isIP(host) }], getting);
  const checkedLookup: LookupFunction = (name, { all }, answer) => {
    network
      .resolve(name)
      .then((addresses) => allowedAmong(addresses, getting))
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
  // Without an agent no connection is used again, so none escapes the check.
  const options = { headers, signal, agent: false, lookup: checkedLookup };
  const request = (url.protocol === "https:" ? https : http).get(url, options);
  // A fault after the headers shows in the body.
  request.on("error", () => {});
  const [response] = (await once(request, "response")) as [IncomingMessage];
  const { remoteAddress } = response.socket;
  return { response, zone: remoteAddress ? network.zoneOf(remoteAddress) : "public" };
}

function allowedAmong(
  addresses: readonly LookupAddress[],
  { from, network }: Getting,
): [LookupAddress, ...LookupAddress[]] {
  const [first, ...others] = addresses.filter(
    ({ address }) => !from || mayRedirect(from, network.zoneOf(address)),
  );
  if (first) return [first, ...others];
  const { address = "" } = addresses[0] ?? {};
  throw new Unreadable(
    `it redirects from a ${from} address to a ${network.zoneOf(address)} one, ${address}`,
    "If you want the page that is there, add it by its own address.",
  );
}
