// A typed connection string as it is kept. It is used from every folder, and by processes with other variables.
import { PostbookError, quoted } from "../../errors.js";
import { resolveTyped } from "../../machine/paths.js";
import { AS_IN_LIBPQ, TLS_FILES, TLS_PARAMETERS } from "./postgres-tls.js";
import { parsePostgresUrl, partsOf, READ_IN_FULL } from "./postgres-url.js";

type Values = Record<string, string>;

const OTHER_TLS_PARAMETERS =
  /^ssl(password|crl|crldir|sni|compression|negotiation|certmode|_m(in|ax)_protocol_version)$/;
const ENFORCED = /^(channel_binding|require_auth|ssl_m(in|ax)_protocol_version)$/;
/** With these, a connection would be less safe than in psql, or go to another server. */
const NOT_ENFORCED =
  /^((gssencmode|sslcertmode)=require|requiressl=1|(sslcrl|sslcrldir|requirepeer|hostaddr|service)=.)/;
/** Each has a variable, which is PG and its name in capitals with no underscore. */
const SAFETY_PARAMETERS = [
  "channel_binding",
  "require_auth",
  "ssl_min_protocol_version",
  "ssl_max_protocol_version",
  "gssencmode",
  "sslcertmode",
  "sslcrl",
  "sslcrldir",
  "requirepeer",
];

/** The string is rewritten so that the driver reads from it what libpq would. */
export function settledUrl(typed: string): string {
  parsePostgresUrl(typed);
  // One of these would make the driver encode the whole string again.
  const { scheme, user, hosts, path, query } = partsOf(typed.replace(/ |%(?![\da-f]{2})/gi, encodeURIComponent));
  const given = parametersOf(query);
  const { dbname, ...parameters } = { ...fromVariables(given, user, hosts, path), ...given };
  requireSupported(parameters);
  for (const name of TLS_FILES) {
    const file = parameters[name];
    if (file && !/^(system$|\/)/.test(file)) parameters[name] = resolveTyped(process.cwd(), file);
  }
  const database = dbname ? `/${encodeURIComponent(dbname)}` : path;
  if (database.includes("%") || Object.keys(parameters).some((name) => ENFORCED.test(name)))
    parameters[READ_IN_FULL] = "true";
  const rest = String(new URLSearchParams(parameters));
  return `${scheme}${user}${hosts}${database}${rest && `?${rest}`}`;
}

/** As in libpq, the last of a name counts, and + is itself. In `options` it has always stood for a space here. */
function parametersOf(query: string): Values {
  const pairs = query.slice(1).split("&");
  const literal = pairs.map((pair) => (pair.startsWith("options=") ? pair : pair.replaceAll("+", "%2B")));
  return Object.fromEntries(new URLSearchParams(literal.join("&")));
}

/** What libpq would take from its variables, but for the password. */
function fromVariables(given: Values, user: string, hosts: string, path: string): Values {
  const { env } = process;
  const sslmode = TLS_PARAMETERS.some((name) => name in given) ? given.sslmode : env.PGSSLMODE;
  const found = {
    user: /^(:|@|$)/.test(user) && env.PGUSER,
    port: !/:\d+(,|$)/.test(hosts) && env.PGPORT,
    dbname: path.length <= 1 && env.PGDATABASE,
    sslmode,
    sslrootcert: sslmode && env.PGSSLROOTCERT,
    ...Object.fromEntries(SAFETY_PARAMETERS.map((name) => [name, env[`PG${name.replaceAll("_", "").toUpperCase()}`]])),
  };
  return Object.fromEntries(Object.entries(found).filter((entry): entry is [string, string] => !!entry[1]));
}

function requireSupported(parameters: Values): void {
  for (const [name, value] of Object.entries(parameters)) {
    if (/^ssl/i.test(name) && !TLS_PARAMETERS.includes(name) && !OTHER_TLS_PARAMETERS.test(name)) {
      const hint = `Did you mean one of sslmode, ${TLS_FILES.join(", ")}?`;
      throw new PostbookError("invalid_input", `PostgreSQL has no parameter ${quoted(name)}.`, hint);
    }
    if (NOT_ENFORCED.test(`${name}=${value}`)) {
      const hint = "Leave it out of the string and of the PG variables. To check the server, use sslmode=verify-full.";
      throw new PostbookError("invalid_input", `Postbook cannot enforce ${name}.`, hint);
    }
  }
}

export function asInLibpq(url: string): string {
  return `${url}${url.includes("?") ? "&" : "?"}${AS_IN_LIBPQ}=true`;
}

/** A warning, if the password may come from a variable that later processes lack. */
export function passwordWarning(url: string): string | undefined {
  const variable = ["PGPASSWORD", "PGPASSFILE"].find((name) => process.env[name]);
  const { user, query } = partsOf(url);
  if (!variable || /:[^@]/.test(user) || new URLSearchParams(query).get("password")) return undefined;
  return `${variable} is not stored, so commands, hooks and servers that lack it have no password. Put that in ~/.pgpass or in the string.`;
}
