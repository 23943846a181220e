/**
 * A guess at which code a hook will run, whatever its harness. Each kind has a cache of its own, since one that is made
 * at a session's start lacks the shell's parser, and one for all is slow to load. A wrong guess only costs time.
 */
export function kindOfHook(input: string, event = ""): string {
  const moment = event || /"(?:hook_event_name|moment)": ?"(\w+)"/.exec(input)?.[1] || "";
  if (/start/i.test(moment)) return "start";
  const isOfFile = /"(file_path|path|file|patch|apply_patch)"/.test(input);
  const tool = isOfFile ? "file" : input.includes('"command"') ? "shell" : "other";
  return `${/^(pretool|beforetool|aside)/i.test(moment) ? "before" : "after"}-${tool}`;
}
