// libpq's sslmode. `require` and `prefer` check no certificate there, but earlier releases did, so such a string
// stays checked until `backend set` has found that it cannot be, has said so, and has marked it.
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { ConnectionOptions, SecureVersion } from "node:tls";
import { errorCode, PostbookError, quoted } from "../../errors.js";

/** The name that the driver itself has for it. */
export const AS_IN_LIBPQ = "uselibpqcompat";
export const TLS_FILES = ["sslrootcert", "sslcert", "sslkey"];
export const TLS_PARAMETERS = ["ssl", "sslmode", AS_IN_LIBPQ, ...TLS_FILES];

const MODES = ["disable", "allow", "prefer", "require", "verify-ca", "verify-full"];

export type Tls = false | ConnectionOptions;

function modeOf(parameters: URLSearchParams): string {
  const implied = parameters.get("sslrootcert") === "system" || /^(true|1)$/.test(parameters.get("ssl") ?? "");
  const hasFiles = TLS_FILES.some((name) => parameters.has(name));
  const mode = parameters.get("sslmode") ?? (implied || hasFiles ? "verify-full" : process.env.PGSSLMODE || "allow");
  if (MODES.includes(mode) || mode === "no-verify") return mode;
  throw new PostbookError("invalid_input", `There is no sslmode ${quoted(mode)}.`, `Choose from: ${MODES.join(", ")}.`);
}

function fileOf(name: string, parameters: URLSearchParams): string | undefined {
  const path = parameters.get(name);
  try {
    return path && path !== "system" ? readFileSync(path, "utf8") : undefined;
  } catch (cause) {
    const hint = "Mend the path, and give the connection string to `postbook backend set`.";
    throw new PostbookError("store_unavailable", `The ${name} ${path} cannot be read: ${errorCode(cause)}.`, hint, {
      cause,
    });
  }
}

/** The ways to connect that the parameters allow, in the order in which they are tried. */
export function waysOf(parameters: URLSearchParams): Tls[] {
  const mode = modeOf(parameters);
  if (mode === "disable") return [false];
  const [ca, cert, key] = TLS_FILES.map((name) => fileOf(name, parameters));
  const unchecked = { cert, key, rejectUnauthorized: false };
  if (mode === "allow") return [false, unchecked];
  if (mode === "no-verify") return [unchecked];

  const usual = join(homedir(), ".postgresql/root.crt");
  const own = ca ?? (!parameters.has("sslrootcert") && existsSync(usual) ? readFileSync(usual, "utf8") : undefined);
  if (mode === "verify-full" || parameters.get(AS_IN_LIBPQ) !== "true")
    return [...new Set([ca, own])].map((each) => ({ ca: each, cert, key }));
  if (mode === "prefer") return [unchecked, false];
  if (own) return [{ ca: own, cert, key, checkServerIdentity: () => undefined }];
  return [mode === "require" ? unchecked : { cert, key }];
}

/** Node knows libpq's names for them, and refuses any other. */
export function tlsVersionsOf(parameters: URLSearchParams): ConnectionOptions {
  const [minVersion, maxVersion] = ["min", "max"].map(
    (end) => parameters.get(`ssl_${end}_protocol_version`)?.replace(/^tlsv/i, "TLSv") as SecureVersion | undefined,
  );
  // A minimum below Node's own would only weaken the connection.
  return { ...(minVersion && !/^TLSv1(\.1)?$/.test(minVersion) && { minVersion }), ...(maxVersion && { maxVersion }) };
}

/** Whether the server was reached, and would not or could not be connected to in this way. */
export function isTlsFailure(error: unknown): boolean {
  const isOfCertificate = /CERT|UNABLE_TO_(VERIFY|GET_ISSUER)/.test(errorCode(error));
  return isOfCertificate || /does not support SSL|no encryption|SSL off|SSL required/.test((error as Error).message);
}

/** What a connection that is made in this way lacks. */
export function weaknessOf(tls: Tls): string | undefined {
  if (!tls) return "The server offers no TLS, so the connection is not encrypted.";
  if (tls.rejectUnauthorized === false)
    return "The connection is encrypted, but the server's certificate is not checked.";
  return tls.checkServerIdentity && "The server's certificate is checked, but not its name.";
}
