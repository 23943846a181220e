// libpq's channel_binding and require_auth, which the driver ignores.
import type { Connection } from "pg";
import { PostbookError, quoted } from "../../errors.js";

const BINDINGS = ["disable", "prefer", "require"];
const METHODS = ["password", "md5", "gss", "sspi", "scram-sha-256", "oauth", "none"];
/** The server's last message of each method. The driver checks SCRAM's signature. */
const LAST_STEPS = [
  "authenticationCleartextPassword",
  "authenticationMD5Password",
  "authenticationSASLFinal",
  "readyForQuery",
];

export interface LoginRules {
  requiresBinding: boolean;
  /** Those that the server may ask for, of which `none` is to let anyone in. */
  methods: string[];
  /** As the connection string has them. */
  written: string;
}

/** Undefined if the parameters ask for nothing. */
export function loginRulesOf(parameters: URLSearchParams): LoginRules | undefined {
  const [binding, required] = [parameters.get("channel_binding") ?? "prefer", parameters.get("require_auth")];
  const isNegated = !required || required.startsWith("!");
  const named = required ? required.split(",").map((method) => (isNegated ? method.replace(/^!/, "") : method)) : [];
  requireAmong(BINDINGS, "channel_binding", binding);
  for (const method of named) requireAmong(METHODS, "require_auth", method);

  const requiresBinding = binding === "require";
  if (!requiresBinding && !required) return undefined;
  return {
    requiresBinding,
    methods: METHODS.filter((method) => named.includes(method) !== isNegated),
    written: [requiresBinding && "channel_binding=require", required && `require_auth=${required}`]
      .filter(Boolean)
      .join(" and "),
  };
}

function requireAmong(choices: string[], name: string, value: string): void {
  if (choices.includes(value)) return;
  throw new PostbookError(
    "invalid_input",
    `There is no ${name} ${quoted(value)}.`,
    `Choose from: ${choices.join(", ")}.`,
  );
}

/**
 * Breaks a new connection off before its password is sent, if the server's way to log in is against the rules.
 */
export function enforceLogin(connection: Connection, rules: LoginRules, backend: string): void {
  let isFinished = false;
  const judge = (method: string, what: string, isBound = false): void => {
    if (rules.methods.includes(method) && (isBound || !rules.requiresBinding)) return;
    const hint =
      "Have the server ask for what the string requires, or give `postbook backend set` one that asks for less.";
    connection.emit(
      "error",
      new PostbookError("unauthorized", `The backend ${backend} ${what}, against ${rules.written}.`, hint),
    );
  };
  connection
    .on("authenticationCleartextPassword", () => judge("password", "asks for the password as plain text"))
    .on("authenticationMD5Password", () => judge("md5", "asks for an MD5 password"))
    .on("authenticationSASL", ({ mechanisms }: { mechanisms: string[] }) => {
      const isBound = mechanisms.includes("SCRAM-SHA-256-PLUS");
      judge("scram-sha-256", isBound ? "asks for SCRAM" : "asks for SCRAM with no channel binding", isBound);
    })
    // It comes before each other event, so the driver has yet to take the connection for ready.
    .on("message", ({ name }: { name: string }) => {
      if (name === "readyForQuery" && !isFinished) judge("none", "lets this user in without a password");
      isFinished ||= LAST_STEPS.includes(name);
    });
}
