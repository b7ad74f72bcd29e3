// What is in the text of a notebook.
const linesOf = cell => [cell.source].flat();
const sourceOf = cell => linesOf(cell).join("");
const isCell = cell => typeof cell?.cell_type === "string" && linesOf(cell).every(line => typeof line === "string");

// The notebook, or undefined if the text is something else.
export function parse(text) {
  try {
    const notebook = JSON.parse(text);
    return notebook.nbformat === 4 && notebook.metadata && notebook.cells.every(isCell) ? notebook : undefined;
  } catch {
    return undefined;
  }
}

// What a person typed in a file, for comparing. Merely opening or running a notebook changes its metadata and outputs.
export function workIn(text) {
  const notebook = parse(text);
  return notebook ? JSON.stringify(notebook.cells.map(sourceOf)) : text;
}

// A file's name is no guide: a second download is "war (1).ipynb". Any two lessons share a few cells.
export function cameFrom(notebook, original) {
  const [exercise, wanted] = [notebook, original].map(one => one.metadata.simgames?.exercise);
  if (exercise && wanted) return exercise === wanted;
  const isSame = (cell, old) => (old.id && cell.id === old.id) || sourceOf(cell) === sourceOf(old);
  const isKept = old => notebook.cells.some(cell => isSame(cell, old));
  return original.cells.filter(isKept).length > original.cells.length / 3;
}
