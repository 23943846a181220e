import { lookup } from "node:dns";
import { BlockList, isIP, type LookupFunction } from "node:net";
import { PostbookError } from "../errors.js";
import { isLocalHost } from "./address.js";

const PRIVATE = "127.0.0.0/8 10.0.0.0/8 100.64.0.0/10 172.16.0.0/12 192.168.0.0/16 ::1/128 fc00::/7";
/** No relay is ever there, and a cloud's metadata service is. */
const NEVER = "0.0.0.0/8 169.254.0.0/16 192.0.0.0/24 198.18.0.0/15 224.0.0.0/3 ::/128 fe80::/10 ff00::/8";

function isAmong(ip: string, subnets: string): boolean {
  const list = new BlockList();
  const family = (address: string): "ipv4" | "ipv6" => (address.includes(":") ? "ipv6" : "ipv4");
  for (const [network = "", bits] of subnets.split(" ").map((subnet) => subnet.split("/")))
    list.addSubnet(network, Number(bits), family(network));
  return list.check(ip, family(ip));
}

function isPrivate(host: string): boolean {
  return isIP(host) ? isAmong(host, PRIVATE) : isLocalHost(host);
}

/**
 * A stranger's `from` chooses the host that we ask, so it must not reach into our own network, unless our
 * own relay is there too. Throws if the name alone shows that it would, and otherwise returns a resolver that
 * checks the very addresses that are connected to.
 */
export function guardHost(host: string, ownHost: string, resolve: typeof lookup = lookup): LookupFunction {
  const isRefused = (target: string): boolean =>
    (isIP(target) > 0 && isAmong(target, NEVER)) || (isPrivate(target) && !isPrivate(ownHost));
  const refusal = new PostbookError(
    "forbidden",
    `${host} is on a private network, so it is not contacted.`,
    "Use an address on a public relay, or on your own.",
  );
  if (isRefused(host)) throw refusal;
  return (name, options, callback) =>
    resolve(name, { ...options, all: true }, (error, found) => {
      if (error || found.some(({ address }) => isRefused(address))) return callback(error ?? refusal, []);
      return options.all ? callback(null, found) : callback(null, found[0]?.address ?? "", found[0]?.family);
    });
}
