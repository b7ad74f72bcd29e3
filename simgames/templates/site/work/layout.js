// The browser edition shows one notebook at a time, with a way back to the book, and says what Python is doing.
import { frontPage, inBook, inBrowser } from "./addresses.js";
import { element } from "./elements.js";
import { addRunButton, fitTheScreen, letFingersChooseFromMenus } from "./phones.js";

const { askedFor } = window; // see head_start.js

async function leaveFor(app, address) {
  const contexts = [...app.shell.widgets("main")].map(tab => tab.context);
  await Promise.all(contexts.filter(context => context?.model.dirty).map(context => context.save()));
  location.assign(address);
}

// JupyterLab would open a linked notebook in another tab, where it would start a second Python.
function openLinksInPlace(app) {
  const execute = app.commands.execute.bind(app.commands);
  app.commands.execute = (command, given) => {
    const isAnotherNotebook = given?.path?.endsWith(".ipynb") && given.path !== app.shell.currentWidget?.context?.path;
    if (command !== "rendermime:handle-local-link" || !isAnotherNotebook) return execute(command, given);
    // To leave would end a review that is half done, so its link opens the book beside it.
    if (window.event?.target.closest?.(".sg-predict")) return Promise.resolve(void open(inBook(given.path) + (given.id ?? "")));
    return leaveFor(app, inBrowser(given.path, decodeURIComponent((given.id ?? "").slice(1))));
  };
}

// Before a notebook has a kernel, JupyterLab would clear a cell's output and then not run it.
function runOnlyWithAKernel(app) {
  const execute = app.commands.execute.bind(app.commands);
  app.commands.execute = (command, given) => {
    const session = app.shell.currentWidget?.sessionContext;
    const isTooSoon = /^(notebook|runmenu):run/.test(command) && session && !session.isReady;
    return isTooSoon ? session.ready.then(() => execute(command, given)) : execute(command, given);
  };
}

// Python starts afresh at each visit, so whoever carries on needs the cells above.
function offerToRunAbove(app, notebook) {
  const cell = notebook.activeCell;
  const offer = element("div", { className: "sg-offer", textContent: "To carry on here, Python needs the cells above. " });
  const run = element("button", { textContent: "Run them" });
  const close = element("button", { textContent: "Not now", onclick: () => offer.remove() });
  run.onclick = async () => {
    offer.remove();
    notebook.activeCellIndex = notebook.widgets.indexOf(cell);
    await app.commands.execute("notebook:run-all-above");
    cell.node.scrollIntoView();
  };
  offer.append(run, close);
  notebook.parent.node.append(offer);
}

async function carryOnAt(app, panel, heading) {
  await Promise.all([app.restored, panel.revealed]);
  const isFound = await app.commands.execute("simgames:go-to-heading", { heading, path: panel.context.path });
  if (isFound && panel.content.activeCellIndex > 0) offerToRunAbove(app, panel.content);
}

function showWhatPythonIsDoing({ node, sessionContext }) {
  const sign = element("div", { className: "sg-status", role: "status" });
  let hasStarted = false;
  let starting = "Python is starting. You can read on meanwhile.";
  function update() {
    const status = sessionContext.kernelDisplayStatus;
    hasStarted = status === "idle" || (hasStarted && status === "busy");
    const isShutDown = sessionContext.hasNoKernel && sessionContext.isReady;
    let words = status === "busy" ? "Running…" : "";
    if (!hasStarted && !isShutDown) words = starting;
    if (sign.textContent !== words) sign.textContent = words;
  }
  sessionContext.statusChanged.connect(update);
  sessionContext.connectionStatusChanged.connect(update);
  window.pythonFailed?.then(() => {
    starting = "Python could not be downloaded. Check your connection, and reload the page.";
    update();
  });
  update();
  node.append(sign);
}

function linkToTheBook(app) {
  const link = element("a", { id: "sg-back", href: frontPage, textContent: "← Book", title: "Save, and go back to the book" });
  link.onclick = async event => {
    event.preventDefault();
    const path = app.shell.currentWidget?.context?.path ?? "";
    const hasPage = path.endsWith(".ipynb") && (await fetch(inBook(path), { method: "HEAD" }).catch(() => {}))?.ok;
    leaveFor(app, hasPage ? inBook(path) : frontPage); // a notebook that the student made has no page
  };
  return link;
}

export function furnish(app, panel) {
  addRunButton(app, panel);
  showWhatPythonIsDoing(panel);
  if (panel.context.path === askedFor.get("path") && askedFor.get("at")) carryOnAt(app, panel, askedFor.get("at"));
}

// JupyterLite would open the list of files, to show where the notebook is. The list only turns to that folder.
function keepTheFilesShut(app) {
  const execute = app.commands.execute.bind(app.commands);
  let isFirstTime = true;
  app.commands.execute = (command, given) => {
    if (command !== "docmanager:show-in-file-browser" || !isFirstTime) return execute(command, given);
    isFirstTime = false;
    return execute("filebrowser:go-to-path", { path: askedFor.get("path"), dontShowBrowser: true });
  };
  app.restored.then(() => app.shell.collapseLeft());
}

export function showTheNotebookAlone(app, Widget) {
  letFingersChooseFromMenus();
  app.shell.add(new Widget({ node: linkToTheBook(app) }), "top", { rank: -1 });
  openLinksInPlace(app);
  runOnlyWithAKernel(app);
  if (askedFor.has("path")) keepTheFilesShut(app);
  app.restored.then(() => fitTheScreen(app));
}
