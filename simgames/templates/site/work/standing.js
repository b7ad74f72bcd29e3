// How far a learner has come in a saved notebook. The book has no Python, so this follows helpers/learner/notebooks.py,
// and a test holds the two to the same answers.
const CHECK = /^@checks\.(?:task|question)\(\s*["'](\w+)/gm;
const HEADING = /^#{1,3} (.*)/gm;
const WIDGET = "application/vnd.jupyter.widget-view+json";
const whole = text => [text ?? ""].flat().join("");
const found = (pattern, text) => [...text.matchAll(pattern)].map(match => match[1]);

const headingsIn = markdown => found(HEADING, markdown.replace(/```.*?```/gs, ""));

// For each task of the cell, is it done?
function tasksIn(cell) {
  const source = whole(cell.source);
  if (cell.cell_type === "markdown") {
    const { solution, grade } = cell.metadata.nbgrader ?? {};
    return solution && grade ? [!["", "YOUR ANSWER HERE"].includes(source.trim())] : [];
  }
  const ticked = found(/^✓ (\w+)/gm, (cell.outputs ?? []).map(output => whole(output.text)).join(""));
  return found(CHECK, source).map(name => ticked.includes(name));
}

function placeToCarryOn(tasks, headings) {
  const passed = tasks.findLast(task => task.isDone)?.headingsAbove;
  const open = tasks.filter(task => !task.isDone);
  if (!passed || !open.length) return "";
  return headings[open.at(-1).headingsAbove > passed ? passed : open[0].headingsAbove - 1];
}

export function standingOf(path, { cells }) {
  const [headings, tasks, selfTest] = [[], [], []];
  for (const cell of cells) {
    if (cell.cell_type === "markdown") headings.push(...headingsIn(whole(cell.source)));
    const list = cell.cell_type === "code" && cell.metadata.tags?.includes("self-test") ? selfTest : tasks;
    list.push(...tasksIn(cell).map(isDone => ({ isDone, headingsAbove: headings.length })));
  }
  const outputs = cells.flatMap(cell => cell.outputs ?? []);
  const ticks = tasks.filter(task => task.isDone).length;
  const isBegun = ticks > 0 || outputs.some(output => path.startsWith("exercises/") || WIDGET in (output.data ?? {}));
  const wasSkipped = path.startsWith("toolbox/") && selfTest.length > 0 && selfTest.every(task => task.isDone);
  const isDone = wasSkipped || (isBegun && ticks === tasks.length);
  return { ticks, tasks: tasks.length, isBegun, isDone, place: isDone ? "" : placeToCarryOn(tasks, headings) };
}

// The furthest stop that has been begun, or the one after that. A learner may have left earlier ones on purpose.
export function stopToCarryOn(stops) {
  const furthest = Math.max(0, stops.findLastIndex(stop => stop.ticks || stop.isDone));
  return [...stops.slice(furthest), ...stops].find(stop => !stop.isDone);
}
