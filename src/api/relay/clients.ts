import { createHmac, randomBytes } from "node:crypto";
import { isIP } from "node:net";
import type { Request } from "express";
import { ipKeyGenerator } from "express-rate-limit";

/**
 * Makes the function that names a caller in rate limits. An IPv6 network counts as one caller, and the name is a
 * hash whose key ends with the process.
 */
export function clientNamer(ipHeader: string | undefined): (request: Request) => string {
  const secret = randomBytes(32);
  return (request) => {
    const peer = request.socket.remoteAddress ?? "";
    const isProxy: boolean = peer !== "" && request.app.get("trust proxy fn")(peer, 0);
    const stated = (ipHeader && isProxy ? request.get(ipHeader) : request.ip) ?? "";
    const network = ipKeyGenerator(isIP(stated) ? stated : peer);
    return createHmac("sha256", secret).update(network).digest("base64url");
  };
}
