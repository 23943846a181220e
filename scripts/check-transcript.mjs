// Compares the built relay and client with an exchange recorded between agentmail's own, on status codes and shapes.
import { readFileSync } from "node:fs";
import { compareClient } from "./transcript/client.mjs";
import { compareRelay } from "./transcript/relay.mjs";

const [path] = process.argv.slice(2);
if (!path) {
  console.error("Usage: node scripts/check-transcript.mjs TRANSCRIPT.json");
  process.exit(2);
}
const transcript = JSON.parse(readFileSync(path, "utf8"));

for (const [side, compare] of Object.entries({ Relay: compareRelay, Client: compareClient })) {
  const counts = { agree: 0, deliberate: 0, unexplained: 0 };
  await compare(transcript, ({ name, theirs, ours, deliberate }) => {
    // A listed difference that has gone, or has become another, is unexplained too.
    const verdict = ours !== (deliberate?.ours ?? theirs) ? "unexplained" : deliberate ? "deliberate" : "agree";
    counts[verdict]++;
    if (verdict === "deliberate") console.log(`  ${name}: ${deliberate.why}`);
    if (verdict === "unexplained") console.log(`! ${name}\n    theirs: ${theirs}\n    ours:   ${ours}`);
  });
  console.log(
    `${side}: ${counts.agree} agree, ${counts.deliberate} differ on purpose, ${counts.unexplained} are unexplained.\n`,
  );
  if (counts.unexplained > 0) process.exitCode = 1;
}
