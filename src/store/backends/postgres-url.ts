import { unescape as percentDecoded } from "node:querystring";
import type { ConnectionOptions } from "node:tls";
import { PostbookError } from "../../errors.js";
import { type LoginRules, loginRulesOf } from "./postgres-login.js";
import { TLS_PARAMETERS, tlsVersionsOf } from "./postgres-tls.js";

/** Earlier releases ignored or misread parts of a string, and one that they stored has to mean what it did. */
export const READ_IN_FULL = "postbook_read_in_full";

export interface PostgresUrl {
  /** Without the password and the parameters. */
  name: string;
  /** A connection string for each of its hosts, without what is about TLS. */
  candidates: string[];
  parameters: URLSearchParams;
  /** These three only if the string has the mark `READ_IN_FULL`. */
  database?: string;
  login?: LoginRules | undefined;
  tlsVersions?: ConnectionOptions;
}

export function isPostgresUrl(url: string): boolean {
  return /^postgres(ql)?:\/\//i.test(url);
}

/** Each part has its own punctuation, so that together they are the string. All are empty if it has another shape. */
export function partsOf(url: string): Record<"scheme" | "user" | "hosts" | "path" | "query", string> {
  const [, scheme = "", user = "", hosts = "", path = "", query = ""] =
    /^(\w+:\/\/)([^/?#]*@)?([^/?#@]*)(\/[^?#@]*)?(\?.*)?$/.exec(url) ?? [];
  return { scheme, user, hosts, path, query };
}

/** As in libpq, several hosts may stand between commas. No error repeats any of it. */
export function parsePostgresUrl(url: string): PostgresUrl {
  const { user, hosts, path, query } = partsOf(url);
  const others = query
    .slice(1)
    .split("&")
    .filter((pair) => !TLS_PARAMETERS.includes(pair.split("=")[0] as string));
  const candidates = hosts.split(",").map((host) => `postgres://${user}${host}${path}?${others.join("&")}`);
  // A socket's folder is a parameter, and the host is then empty.
  const isSound = hosts ? candidates.every((candidate) => URL.canParse(candidate)) : query.includes("host=");
  if (!isPostgresUrl(url) || !isSound) {
    throw new PostbookError(
      "invalid_input",
      "That is not a PostgreSQL connection string.",
      "Write postgres://USER:PASSWORD@HOST:PORT/DATABASE, with any / ? or # in the password percent-encoded.",
    );
  }
  const parameters = new URLSearchParams(query);
  return {
    name: `postgres://${user.replace(/:.*/, "@")}${hosts}${path}`,
    candidates,
    parameters,
    ...(parameters.has(READ_IN_FULL) && {
      database: percentDecoded(path.slice(1)),
      login: loginRulesOf(parameters),
      tlsVersions: tlsVersionsOf(parameters),
    }),
  };
}
