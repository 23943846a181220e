// GitHub runs no script in an image, so the animation is CSS alone.
const COLUMNS = 56;
const PANE_WIDTH = 464;
const GAP = 12;
const LINE_HEIGHT = 18;
const PANE_TOP = 44;
const FIRST_LINE = PANE_TOP + 48;
const SECONDS = { command: 1.2, output: 1.8, sceneEnd: 2.5 };

const STYLE = `
text { font: 13px ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace; fill: #c9d1d9; white-space: pre }
.title { font: 600 16px system-ui, sans-serif; fill: #f0f6fc }
.agent { font-weight: 700; fill: #79c0ff }
.command { fill: #7ee787 }
.refused { fill: #ffa198 }
.later { opacity: 0 }`;

const escaped = (text) => text.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`).replace(/\p{Cc}/gu, "\ufffd");
const textAt = (x, y, kind, text) => `<text x="${x}" y="${y}" class="${kind}">${escaped(text)}</text>`;
const paneLeft = (index) => GAP + index * (PANE_WIDTH + GAP);

function wrapped(line) {
  if (line.length <= COLUMNS) return [line];
  const space = line.lastIndexOf(" ", COLUMNS);
  const end = space > COLUMNS / 2 ? space : COLUMNS;
  return [line.slice(0, end), ...wrapped(`  ${line.slice(end).trimStart()}`)];
}

/** Each part appears at its own second, and stays until its scene ends. */
function layOut({ agents, scenes }) {
  const parts = [];
  let seconds = 0;
  let mostRows = 0;
  for (const [number, { title, steps }] of scenes.entries()) {
    const shown = [{ from: seconds, markup: textAt(GAP + 4, 28, "title", `${number + 1}/${scenes.length}  ${title}`) }];
    const rows = agents.map(() => 0);
    const show = (pane, kind, lines, pause) => {
      const row = (line) => textAt(paneLeft(pane) + GAP, FIRST_LINE + rows[pane]++ * LINE_HEIGHT, kind, line);
      shown.push({ from: seconds, markup: lines.flatMap(wrapped).map(row).join("") });
      seconds += pause;
    };
    for (const { agent, command, output, isRefused } of steps) {
      const pane = agents.indexOf(agent);
      show(pane, "command", [`$ ${command}`], SECONDS.command);
      show(pane, isRefused ? "refused" : "output", output, SECONDS.output);
    }
    seconds += SECONDS.sceneEnd;
    mostRows = Math.max(mostRows, ...rows);
    parts.push(...shown.map((part) => ({ ...part, until: seconds, isFirstScene: number === 0 })));
  }
  return { parts, seconds, mostRows };
}

/** A pane for each agent, and the scenes in a loop. Without animation, the first scene stands still. */
export function animatedSvg(recording) {
  const { parts, seconds, mostRows } = layOut(recording);
  const width = paneLeft(recording.agents.length);
  const height = FIRST_LINE + mostRows * LINE_HEIGHT + GAP;
  const percent = (second) => `${((100 * second) / seconds).toFixed(2)}%`;
  const animations = parts.map(
    ({ from, until }, index) =>
      `@keyframes p${index} { ${from ? "0% { opacity: 0 } " : ""}${percent(from)} { opacity: 1 } ${percent(until)}, 100% { opacity: 0 } }` +
      ` #p${index} { animation: p${index} ${seconds.toFixed(1)}s step-end infinite }`,
  );
  const panes = recording.agents.map(
    (agent, index) =>
      `<rect x="${paneLeft(index)}" y="${PANE_TOP}" width="${PANE_WIDTH}" height="${height - PANE_TOP - GAP}" rx="6" fill="#0d1117"/>` +
      textAt(paneLeft(index) + GAP, PANE_TOP + 22, "agent", agent),
  );
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" xml:space="preserve" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img">`,
    `<title>${escaped(recording.scenes.map(({ title }) => title).join(". "))}</title>`,
    `<style>${STYLE}\n@media (prefers-reduced-motion: no-preference) {\n${animations.join("\n")}\n}\n</style>`,
    `<rect width="${width}" height="${height}" rx="10" fill="#21262d"/>`,
    ...panes,
    ...parts.map(
      ({ markup, isFirstScene }, index) => `<g id="p${index}"${isFirstScene ? "" : ' class="later"'}>${markup}</g>`,
    ),
    "</svg>\n",
  ].join("\n");
}
