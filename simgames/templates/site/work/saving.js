// Saving an open file in the browser edition.
//
// JupyterLab takes a file that is newer than its last finished save for somebody else's change. So if two saves
// overlap, or a second tab saves the very same work, it asks "File Changed". Its autosave then rests for ten times as
// long as that save took, the question included. Here saves take turns at a steady pace, and compare work, not times.
import { workIn } from "./notebooks.js";
import { keepCopy, nameOf, read, withLock } from "./storage.js";

const PAUSE_MS = 1000;
const PAUSE_AFTER_FAILURE_MS = 15000; // each failure brings up a dialog

// Or a browser may delete the work when its disk is full, or after some days away. Some ask the student, so ask once.
let hasAsked = false;
function askForLastingStorage() {
  if (!hasAsked) navigator.storage?.persist?.().catch(console.warn);
  hasAsked = true;
}

export function keepSaved(app, context) {
  const { model } = context;
  const [save, revert] = [context.save.bind(context), context.revert.bind(context)];
  const myWork = () => workIn(model.toString());
  let agreed = myWork(); // as this tab last loaded or saved it
  let queue = Promise.resolve();

  function inTurn(job) {
    const turn = queue.then(() => withLock(context.path, job));
    queue = turn.catch(() => {});
    return turn;
  }

  // If the stored work has changed, show it. But if this tab's has changed too, keep both.
  async function catchUp() {
    const stored = await read(context.path);
    if (stored === undefined || context.isDisposed) return;
    const theirs = workIn(stored);
    if (theirs === agreed) return;
    if (myWork() === agreed) {
      model.fromString(stored);
    } else if (myWork() !== theirs) {
      const copy = await keepCopy(context.path, stored);
      const message = `This file was also changed in another tab. That version is kept as ${nameOf(copy)}.`;
      app.commands.execute("apputils:notify", { message, type: "warning", options: { autoClose: false } });
      app.commands.execute("filebrowser:refresh");
    }
    agreed = theirs;
  }

  async function catchUpAndSave() {
    // Storage that cannot be read may still be written, and if not, JupyterLab says so. Then its own check stays on.
    const isCaughtUp = await catchUp().then(() => true, console.error);
    if (context.isDisposed) return;
    context.lastModifiedCheckMargin = isCaughtUp ? Infinity : 0;
    const saved = myWork();
    if (saved !== agreed) askForLastingStorage();
    await save();
    agreed = saved;
  }

  context.save = () => inTurn(catchUpAndSave);
  context.revert = async () => {
    await revert();
    agreed = myWork();
  };

  async function autosave() {
    if (model.dirty && context.canSave && app.commands.isToggled("docmanager:toggle-autosave")) await context.save();
  }

  function tick() {
    if (context.isDisposed) return;
    autosave().then(() => setTimeout(tick, PAUSE_MS), () => setTimeout(tick, PAUSE_AFTER_FAILURE_MS));
  }
  tick();

  const { fileChanged } = app.serviceManager.contents;
  const onUpload = (_, change) => change.newValue?.path === context.path && inTurn(catchUp);
  const onHideOrShow = () => (document.hidden ? autosave() : inTurn(catchUp));
  const open = new AbortController();
  fileChanged.connect(onUpload);
  addEventListener("focus", () => inTurn(catchUp), { signal: open.signal });
  // A phone closes a hidden tab without asking. Elsewhere, JupyterLab has the browser ask while anything is unsaved.
  document.addEventListener("visibilitychange", onHideOrShow, { signal: open.signal });
  context.disposed.connect(() => {
    fileChanged.disconnect(onUpload);
    open.abort();
  });
}
