import backend from "../../../roles/backend.md?raw";
import docsWriter from "../../../roles/docs-writer.md?raw";
import fixer from "../../../roles/fixer.md?raw";
import frontend from "../../../roles/frontend.md?raw";
import orchestrator from "../../../roles/orchestrator.md?raw";
import researcher from "../../../roles/researcher.md?raw";
import reviewer from "../../../roles/reviewer.md?raw";
import testRunner from "../../../roles/test-runner.md?raw";
import { PostbookError, quoted } from "../../errors.js";
import { ENGINES, type EngineName } from "../../events/catalog.js";
import { suggest } from "../agents/names.js";
import { briefly } from "../brief.js";
import type { Context } from "../context.js";
import { TEXT } from "../input/fields.js";
import { query } from "../operation.js";
import { pageOf, parseCursor } from "../paging.js";

export const ORCHESTRATOR = "orchestrator";

const BUILT_IN: Record<string, string> = {
  orchestrator,
  backend,
  frontend,
  reviewer,
  "test-runner": testRunner,
  fixer,
  researcher,
  "docs-writer": docsWriter,
};

export interface Role {
  name: string;
  responsibility: string;
  engine: EngineName;
  prompt: string;
}

/** The first value that a header gives for a key, without its quotes or a comment. */
function valueIn(head: string, key: string): string | undefined {
  for (const line of head.split("\n")) {
    const [name = "", ...rest] = line.split(":");
    if (rest.length === 0 || name.trimEnd().toLowerCase() !== key) continue;
    const [value = ""] = rest.join(":").trim().split(/\s#/, 1);
    return value.trimEnd().replace(/^["']|["']$/g, "") || undefined;
  }
  return undefined;
}

/** `name: value` lines between two lines of dashes, and then the prompt. What a file leaves out comes from the role that it overrides. */
function parseRole(name: string, file: string, base?: Role): Role {
  const text = file
    .replace(/^\ufeff/, "")
    .replace(/\r\n?/g, "\n")
    .trimStart();
  const [, head = "", prompt = text] = /^---[ \t]*\n(.*?)^---[ \t]*$(.*)/ms.exec(text) ?? [];
  const field = (key: string): string | undefined => valueIn(head, key);
  const named = field("engine")?.toLowerCase() ?? base?.engine ?? ENGINES[0];
  const engine = ENGINES.find((known) => known === named);
  const role = engine && {
    name,
    responsibility: field("responsibility") ?? base?.responsibility ?? "",
    engine,
    prompt: prompt.trim() || (base?.prompt ?? ""),
  };
  if (role?.prompt) return role;
  throw new PostbookError(
    "invalid_input",
    `.postbook/roles/${name}.md ${engine ? "has no prompt" : `names an unknown engine, ${quoted(named)}`}.`,
    `Write the prompt below the header, and as its engine one of: ${ENGINES.join(", ")}.`,
  );
}

function roleNames({ survey }: Context): string[] {
  return [...new Set([...Object.keys(BUILT_IN), ...(survey?.roles.keys() ?? [])])];
}

export function requireRole(raw: string, context: Context): Role {
  const name = raw.trim().toLowerCase().replace(/[ _]/g, "-");
  const base = Object.hasOwn(BUILT_IN, name) ? parseRole(name, BUILT_IN[name] as string) : undefined;
  const own = context.survey?.roles.get(name) ?? context.survey?.roles.get(raw);
  const role = own === undefined ? base : parseRole(name, own, base);
  if (role) return role;
  throw new PostbookError(
    "not_found",
    `There is no role named ${quoted(raw)}.`,
    suggest(name, roleNames(context), "`postbook roles` (list_roles) shows them."),
  );
}

export const listRoles = query({
  name: "list_roles",
  description: "The roles that you can dispatch, each with its responsibility and usual engine.",
  access: "anyone",
  openTo: ["session", "reader"],
  tool: { group: "swarm", order: 1, effect: "reads" },
  fields: { cursor: TEXT },
  usesPlace: () => "any",
  surveys: () => ({ roles: true }),

  run({ cursor }, context): { roles: Omit<Role, "prompt">[]; roles_omitted?: number; next_cursor?: string } {
    const from = Number(parseCursor(cursor, /^(\d{1,9})$/)?.[0] ?? 0);
    const roles = roleNames(context)
      .slice(from)
      .map((name) => {
        const { prompt: _, ...role } = requireRole(name, context);
        return role;
      });
    const { page, next_cursor } = pageOf(roles, context.resultCharacters, (index) => String(from + index));
    return { roles: page, ...(next_cursor && { roles_omitted: roles.length - page.length, next_cursor }) };
  },

  brief: ({ roles }) => ({ roles: roles.map((role) => briefly(role)) }),
});
