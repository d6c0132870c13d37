// Sorts IP addresses into network zones, and decides between which zones a redirect is allowed. This keeps a
// public site from redirecting `library add` to an intranet or to this machine.
import { BlockList, isIPv6 } from "node:net";

/**
 * Link-local addresses have a zone of their own, because cloud providers serve a machine's credentials there.
 */
export type NetworkZone = "public" | "private" | "link-local" | "loopback";

/**
 * The ranges come from IANA's registries of special-purpose addresses. 0.0.0.0 and :: count as loopback,
 * because a connection to them reaches this machine.
 */
const RANGES: [NetworkZone, string[]][] = [
  ["loopback", ["0.0.0.0/8", "127.0.0.0/8", "::/127"]],
  ["link-local", ["169.254.0.0/16", "fe80::/10"]],
  [
    "private",
    [
      ...["10.0.0.0/8", "100.64.0.0/10", "172.16.0.0/12", "192.168.0.0/16", "fc00::/7", "fec0::/10"],
      // These are reserved for protocols, documentation, benchmarks and multicast, so no public site uses
      // them.
      ...[
        "192.0.0.0/24",
        "192.0.2.0/24",
        "198.18.0.0/15",
        "198.51.100.0/24",
        "203.0.113.0/24",
        "224.0.0.0/3",
      ],
      ...["100::/64", "2001::/23", "2001:db8::/32", "3fff::/20", "5f00::/16", "ff00::/8"],
      // These belong to tunnels and translators, which forward to an IPv4 address that may be private.
      ...["::/96", "::ffff:0:0:0/96", "64:ff9b:1::/48", "2002::/16"],
    ],
  ],
];

/**
 * An IPv6-only network reaches each IPv4 address under this prefix, so every IPv4 range is also listed under
 * it.
 */
const NAT64 = { prefix: "64:ff9b::", bits: 96 };

const LISTS = RANGES.map(([zone, ranges]) => ({ zone, list: listOf(ranges) }));

/** `BlockList` already matches IPv4-mapped addresses such as ::ffff:127.0.0.1 against its IPv4 ranges. */
function listOf(ranges: readonly string[]): BlockList {
  const list = new BlockList();
  for (const [start = "", bits] of ranges.map((range) => range.split("/"))) {
    list.addSubnet(start, Number(bits), familyOf(start));
    if (!isIPv6(start)) list.addSubnet(NAT64.prefix + start, NAT64.bits + Number(bits), "ipv6");
  }
  return list;
}

function familyOf(address: string): "ipv4" | "ipv6" {
  return isIPv6(address) ? "ipv6" : "ipv4";
}

export function zoneOf(address: string): NetworkZone {
  return LISTS.find(({ list }) => list.check(address, familyOf(address)))?.zone ?? "public";
}

/**
 * A server may redirect within its own zone or to a public address, and a loopback server also to a private
 * one.
 */
export function mayRedirect(from: NetworkZone, to: NetworkZone): boolean {
  return to === from || to === "public" || (from === "loopback" && to === "private");
}
