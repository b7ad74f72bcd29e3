// Starts Python, in a kernel's worker. The kernel takes this file for Pyodide itself, and gets one that is ready.
import { everyNotebookNeeds, onlyIfMentioned, pyodideAddress } from "./packages.js";

const here = name => new URL(name, import.meta.url).href;
const located = names => names.map(name => (name.endsWith(".whl") ? here(name) : name));
const textOf = async name => (await fetch(here(name))).text();

// Before a cell runs, the kernel fetches the libraries that it imports. If that fails, the cell's own import says so.
function loadOnDemand(pyodide) {
  const loadImports = pyodide.loadPackagesFromImports;
  pyodide.loadPackagesFromImports = async code => {
    for (const [word, names] of Object.entries(onlyIfMentioned)) {
      if (code.includes(word)) await pyodide.loadPackage(located(names)).catch(console.error);
    }
    await loadImports(code).catch(console.error);
  };
}

// The kernel imports its installer, which is slow, only to give it two settings. They can wait in the installer's file.
function putOffTheInstaller(pyodide) {
  const run = pyodide.runPythonAsync;
  const file = pyodide.runPython("__import__('importlib.util').util.find_spec('piplite').origin");
  pyodide.runPythonAsync = async (code, options) => {
    if (!code.includes("_PIPLITE_URLS")) return run(code, options);
    pyodide.FS.writeFile(file, code.replace(/^ +/gm, ""), { flags: "a" });
  };
}

async function start() {
  const scripts = ["quick_start.py", "missing_plots.py"].map(textOf);
  const { loadPyodide } = await import(here(pyodideAddress));
  const pyodide = await loadPyodide({ packages: located(everyNotebookNeeds) });
  loadOnDemand(pyodide);
  putOffTheInstaller(pyodide);
  for (const script of scripts) pyodide.runPython(await script, { globals: pyodide.toPy({}) });
  return pyodide;
}

const starting = start();
export const loadPyodide = () => starting;
