// The buttons on a page of the book that carry a student's work out of this browser, and into it.
import { cameFrom, parse, workIn } from "./notebooks.js";
import { keepCopy, nameOf, read, withLock, write } from "./storage.js";

const ways = document.querySelector(".ways[data-notebook]");
const download = ways.querySelector("[download]");
const upload = ways.querySelector("button");
const chooser = ways.querySelector("input");
const status = ways.querySelector("[role=status]");
const path = ways.dataset.notebook;

async function downloadWork() {
  const saved = await read(path).catch(() => undefined); // a browser that forbids storage has no work in it
  const href = saved ? URL.createObjectURL(new Blob([saved], { type: "application/x-ipynb+json" })) : download.href;
  Object.assign(document.createElement("a"), { href, download: nameOf(path) }).click();
  if (saved) return "You downloaded your own notebook, as this browser saved it.";
  return "You downloaded the original, because this browser has no saved work for this page.";
}

async function uploadWork(file) {
  const text = await file.text();
  const notebook = parse(text);
  const chooseAgain = `Nothing was changed. Choose the ${nameOf(path)} that has your work.`;
  if (!notebook) return `${file.name} is not a notebook. ${chooseAgain}`;
  const response = await fetch(download.href);
  if (!response.ok) throw new Error("the site did not answer");
  const original = await response.text();
  if (!cameFrom(notebook, parse(original))) return `${file.name} is not the notebook of this page. ${chooseAgain}`;
  if (workIn(text) === workIn(original)) return `${file.name} is the original, with no work in it. ${chooseAgain}`;

  return withLock(path, async () => {
    const saved = await read(path);
    const isOtherWork = saved && ![text, original].map(workIn).includes(workIn(saved));
    const copy = isOtherWork && (await keepCopy(path, saved));
    await write(path, text);
    dispatchEvent(new Event("workuploaded"));
    const done = "Your work is now in this browser. Press the blue button to open it.";
    return copy ? `${done} The work that was here before is kept in the list of files, as ${copy}.` : done;
  });
}

download.addEventListener("click", async event => {
  event.preventDefault();
  status.textContent = await downloadWork();
});
upload.addEventListener("click", () => chooser.click());
chooser.addEventListener("change", async () => {
  const [file] = chooser.files;
  if (!file) return;
  status.textContent = "";
  status.textContent = await uploadWork(file).catch(error => `${file.name} could not be uploaded: ${error.message}`);
  chooser.value = ""; // so that the same file can be chosen again
});
upload.hidden = false;
