// Start the browser edition's Python once in Node.js, and keep the bytecode that it makes: node precompile.mjs WORK_FOLDER
import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";

const work = process.argv[2];
const store = { match() {}, put: async (_, answer) => writeFileSync(`${work}/bytecode`, gzipSync(await answer.arrayBuffer())) };
globalThis.caches = { open: async () => store };
globalThis.fetch = async address => new Response(readFileSync(new URL(address)));
await (await import(pathToFileURL(`${work}/python.js`))).loadPyodide();
