import { PostbookError } from "../../errors.js";

export interface PostgresUrl {
  /** Without the password and the parameters. */
  name: string;
  /** A connection string for each of its hosts. */
  candidates: string[];
}

export function isPostgresUrl(url: string): boolean {
  return /^postgres(ql)?:\/\//i.test(url);
}

/** As in libpq, several hosts may stand between commas. No error repeats any of it. */
export function parsePostgresUrl(url: string): PostgresUrl {
  const [, login = "", hosts = "", path = "", query = ""] =
    /^\w+:\/\/([^/?#]*@)?([^/?#@]*)(\/[^?#@]*)?(\?.*)?$/.exec(url) ?? [];
  const candidates = hosts.split(",").map((host) => `postgres://${login}${host}${path}${query}`);
  // A socket's folder is a parameter, and the host is then empty.
  const isSound = hosts ? candidates.every((candidate) => URL.canParse(candidate)) : query.includes("host=");
  if (!isPostgresUrl(url) || !isSound) {
    throw new PostbookError(
      "invalid_input",
      "That is not a PostgreSQL connection string.",
      "Write postgres://USER:PASSWORD@HOST:PORT/DATABASE, with any / ? or # in the password percent-encoded.",
    );
  }
  return { name: `postgres://${login.replace(/:.*/, "@")}${hosts}${path}`, candidates };
}
