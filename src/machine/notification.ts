/** The texts are arguments, and never part of a script. Notification daemons on Linux read markup. */
export function desktopCommand(title: string, text: string): [string, ...string[]] {
  if (process.platform !== "darwin") {
    return [
      "notify-send",
      "--app-name=Postbook",
      "--",
      title,
      text.replace(/[&<>\\]/g, (character) => `&#${character.charCodeAt(0)};`),
    ];
  }
  const script = ["on run texts", "display notification (item 2 of texts) with title (item 1 of texts)", "end run"];
  return ["osascript", ...script.flatMap((line) => ["-e", line]), title, text];
}
