// The files that JupyterLite keeps in this browser. A page of the book has no JupyterLite to ask for them.
import { parse } from "./notebooks.js";

const DATABASE = `JupyterLite Storage - ${new URL("..", import.meta.url).pathname}`;
const STORE = "files";
const PATIENCE_MS = 5000;

function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function openDatabase(version) {
  const request = indexedDB.open(DATABASE, version);
  request.onupgradeneeded = () => request.result.createObjectStore(STORE);
  const database = await resultOf(request);
  if (database.objectStoreNames.contains(STORE)) return database;
  database.close(); // JupyterLite adds its stores one by one, and was closed before it came to this one
  return openDatabase(database.version + 1);
}

async function ask(mode, makeRequest) {
  const database = await openDatabase();
  try {
    const transaction = database.transaction(STORE, mode);
    const request = makeRequest(transaction.objectStore(STORE));
    return await new Promise((resolve, reject) => {
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
    });
  } finally {
    database.close(); // or JupyterLite could not add a store
  }
}

function textOf({ format, content }) {
  if (format === "json") return JSON.stringify(content, null, 1);
  if (format === "text") return content;
  return new TextDecoder().decode(Uint8Array.from(atob(content), letter => letter.charCodeAt(0)));
}

export const nameOf = path => path.split("/").pop();

// The text of a file, or undefined if this browser has never saved it.
export async function read(path) {
  const file = await ask("readonly", files => files.get(path));
  return file && textOf(file).replaceAll("\r\n", "\n");
}

// Those of these notebooks that this browser has saved, by their paths.
export async function savedNotebooks(paths) {
  const saved = new Map();
  const present = await ask("readonly", files => files.getAllKeys());
  for (const path of paths.filter(path => present.includes(path))) {
    const notebook = parse(await read(path));
    if (notebook) saved.set(path, notebook);
  }
  return saved;
}

export function write(path, text) {
  const now = new Date().toISOString();
  const about = { name: nameOf(path), path, created: now, last_modified: now, size: text.length, writable: true };
  const kind = path.endsWith(".ipynb")
    ? { type: "notebook", format: "json", mimetype: "application/x-ipynb+json", content: JSON.parse(text) }
    : { type: "file", format: "text", mimetype: "text/plain", content: text };
  return ask("readwrite", files => files.put({ ...about, ...kind }, path));
}

// Write the text beside the file, under a name that is free, and return that path.
export async function keepCopy(path, text) {
  const taken = await ask("readonly", files => files.getAllKeys());
  for (let number = 1; ; number++) {
    const copy = path.replace(/(\.\w+)?$/, `-copy${number}$1`);
    if (!taken.includes(copy)) return write(copy, text);
  }
}

// Run the job while no other tab changes this file.
export async function withLock(path, job) {
  if (!navigator.locks) return job(); // a site without https has no locks
  // A phone may freeze a hidden tab that holds the lock, and that must not stop this tab from saving.
  const signal = AbortSignal.timeout(PATIENCE_MS);
  try {
    return await navigator.locks.request(DATABASE + path, { signal }, job);
  } catch (error) {
    if (error !== signal.reason) throw error;
    return job();
  }
}
