import type { JsonFile, JsonPath } from "./json-file.js";
import { jsonFile, type ManagedFile } from "./setup.js";

export interface CommandHook {
  type: "command";
  command: string;
  [option: string]: unknown;
}

export interface HookGroup {
  matcher?: string;
  hooks: CommandHook[];
}

const OURS = /\/bin\/postbook'? hook [a-z]/;

/** Where Postbook's hooks are among an event's, as positions of group and hook. */
export function ourHooks(file: JsonFile, event: string): [number, number][] {
  return file
    .list<Partial<HookGroup> | null>(["hooks", event])
    .flatMap((group, g) =>
      (group?.hooks ?? []).flatMap(({ command }, h): [number, number][] => (OURS.test(command) ? [[g, h]] : [])),
    );
}

function removeHook(file: JsonFile, event: string, [group, hook]: [number, number]): void {
  const isAlone = file.list(["hooks", event, group, "hooks"]).length === 1;
  file.remove(isAlone ? ["hooks", event, group] : ["hooks", event, group, "hooks", hook]);
}

/** A time limit that the user has set stays, and so does a matcher that their own hooks depend on. */
function refresh(file: JsonFile, path: JsonPath, position: number, { matcher, hooks: [hook] }: HookGroup): void {
  const timeout = file.get([...path, "hooks", position, "timeout"]);
  file.merge([...path, "hooks", position], { ...hook, ...(timeout !== undefined && { timeout }) });
  // A hook that is not waited for can stop no edit and deliver no notice.
  if (file.get([...path, "hooks", position, "async"]) && !hook?.async)
    file.remove([...path, "hooks", position, "async"]);
  if (matcher && file.list([...path, "hooks"]).length === 1) file.set([...path, "matcher"], matcher);
}

/**
 * The `hooks` object that several harnesses share, with one hook in each of Postbook's groups.
 * They are updated where they stand and otherwise appended, since a harness may trust a hook by its position.
 */
export function hookGroupsFile(path: string, wanted: Record<string, HookGroup[]>): ManagedFile {
  const reconcile = (file: JsonFile, groups: typeof wanted): void => {
    for (const event of new Set([...Object.keys(groups), ...Object.keys(file.get<object>(["hooks"]) ?? {})])) {
      const ours = groups[event] ?? [];
      const present = ours.length > 0 || Array.isArray(file.get(["hooks", event])) ? ourHooks(file, event) : [];
      for (const surplus of present.slice(ours.length).reverse()) removeHook(file, event, surplus);
      for (const [index, group] of ours.entries()) {
        const [g, h] = present[index] ?? [];
        if (g === undefined || h === undefined) file.append(["hooks", event], group);
        else refresh(file, ["hooks", event, g], h, group);
      }
    }
  };
  return jsonFile(
    path,
    (file) => reconcile(file, wanted),
    (file) => reconcile(file, {}),
  );
}

/** The same hook for each of these events, and for some once with each matcher. A new matcher goes last, as its own entry. */
export function groupsFor(
  events: string[],
  hook: CommandHook,
  matchers: Record<string, string[]>,
): Record<string, HookGroup[]> {
  return Object.fromEntries(
    events.map((event) => [
      event,
      matchers[event]?.map((matcher) => ({ matcher, hooks: [hook] })) ?? [{ hooks: [hook] }],
    ]),
  );
}
