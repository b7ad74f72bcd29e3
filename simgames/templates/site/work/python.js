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

// A browser may forbid this storage, and then every start compiles afresh.
const bytecodeStore = globalThis.caches?.open("simgames-bytecode").catch(() => {});

// What this browser compiled last time. At a first visit, what the site was built with, if anything.
async function earlierBytecode() {
  const stored = await (await bytecodeStore)?.match(here("bytecode"));
  if (stored) return stored.arrayBuffer();
  const built = await fetch(here("bytecode"));
  if (built.ok) return new Response(built.body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

async function keepBytecode({ FS, runPython }) {
  if (!runPython("__import__('sitecustomize').finish()")) return;
  await (await bytecodeStore)?.put(here("bytecode"), new Response(FS.readFile("/bytecode")));
}

const ourFiles = Promise.all([textOf("sitecustomize.py"), earlierBytecode().catch(() => {})]);

async function addOurFiles(FS, { sitePackages }) {
  const [script, bytecode] = await ourFiles;
  FS.writeFile(`${sitePackages}/sitecustomize.py`, script);
  if (bytecode) FS.writeFile("/bytecode", new Uint8Array(bytecode));
}

// IPython lists what its terminal needs too, and unpacking a library takes a while.
async function listOfPackages() {
  const list = await (await fetch(new URL("pyodide-lock.json", here(pyodideAddress)))).json();
  const { ipython } = list.packages;
  ipython.depends = ipython.depends.filter(name => !/prompt.toolkit|wcwidth/.test(name));
  return list;
}

async function start() {
  const scripts = ["quick_start.py", "missing_plots.py"].map(textOf);
  const { loadPyodide } = await import(here(pyodideAddress));
  const pyodide = await loadPyodide({
    packages: located(everyNotebookNeeds),
    lockFileContents: listOfPackages(),
    packageBaseUrl: new URL(".", here(pyodideAddress)).href,
    fsInit: addOurFiles,
  });
  loadOnDemand(pyodide);
  putOffTheInstaller(pyodide);
  for (const script of scripts) pyodide.runPython(await script, { globals: pyodide.toPy({}) });
  keepBytecode(pyodide).catch(console.warn);
  return pyodide;
}

const starting = start();
starting.catch(() => globalThis.postMessage?.({ couldNotStart: true })); // to head_start.js
export const loadPyodide = () => starting;
