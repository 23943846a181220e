import type { IncomingMessage } from "node:http";
import { PostbookError } from "../../errors.js";
import type { AnyOperation } from "../../operations/operation.js";
import { isFromLoopback, type Principal, type Role, unauthorized } from "./credentials.js";

/** What an outside tool may do. Within that, it sees only its own threads. */
const FOR_ACTORS = [
  "whoami",
  "list_agents",
  "send",
  "reply",
  "request",
  "handoff",
  "inbox",
  "read",
  "ack",
  "wait",
  "search",
  "unread",
  "list_threads",
  "rotate_token",
  "revoke_token",
  "launch_team",
];
/** What needs nothing of the caller's machine, and does nothing on the hub's. A client's own Postbook does the rest. */
const FOR_ACCOUNTS = [
  ...FOR_ACTORS.filter((name) => !/token|launch/.test(name)),
  ...["set_status", "board_read", "board_write", "board_watch", "log", "inspect", "export_page", "redact"],
];
/** Over HTTP an agent neither edits itself, nor starts or stops a process, nor names a key file or a relay on this machine. */
const FOR_THE_DIRECTOR = ["rename", "profile", "dispatch", "stop_worker", "launch_team", "claim_address"];
const NOT_FOR_READERS = ["list_tokens", "list_accounts", "read_sealed"];
const ONLY_FROM_LOOPBACK = [
  "create_actor",
  "create_account",
  "backup",
  "launch",
  "launch_team",
  "start_swarm",
  "claim_address",
];

export function rolesFor({ name, kind, access }: AnyOperation): Role[] {
  const isDirectors = access === "director" || access === "store" || FOR_THE_DIRECTOR.includes(name);
  const roles: (Role | false)[] = [
    "director",
    !isDirectors && "session",
    FOR_ACTORS.includes(name) && "actor",
    FOR_ACCOUNTS.includes(name) && "account",
    kind === "query" && !NOT_FOR_READERS.includes(name) && "reader",
  ];
  return roles.filter((role) => role !== false);
}

export function requireRole({ role }: Principal, allowed: Role[]): void {
  if (allowed.includes(role)) return;
  if (role === "reader") throw unauthorized("Only reading is open without a credential.");
  const needed = allowed.includes("director")
    ? allowed.includes("session")
      ? "a session's token or the director key"
      : "the director key"
    : "a token";
  throw new PostbookError("forbidden", `This needs ${needed}.`, "GET /api/v1/openapi.json says who may call what.");
}

export function requireLoopback(request: IncomingMessage): void {
  if (!isFromLoopback(request))
    throw new PostbookError("forbidden", "This is done only from the server's own machine.", "Run it there.");
}

export function requirePermission(operation: AnyOperation, principal: Principal, request: IncomingMessage): void {
  requireRole(principal, rolesFor(operation));
  if (ONLY_FROM_LOOPBACK.includes(operation.name)) requireLoopback(request);
}
