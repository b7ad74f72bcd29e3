// What JupyterLab needs on a small screen, or under a finger.
import { element } from "./elements.js";

async function runAndMoveOn(app, notebook) {
  const cell = notebook.activeCell;
  const running = app.commands.execute("notebook:run-cell-and-select-next");
  const isPause = one => one.model.getMetadata("tags")?.includes("pause"); // it shows nothing, and only holds a slide still
  await new Promise(requestAnimationFrame);
  if (isPause(notebook.activeCell)) notebook.activeCellIndex += 1;
  const next = notebook.activeCell;
  await running;
  // On a small screen, moving on can push the result out of sight.
  const showResult = () => notebook.activeCell === next && cell.outputArea.node.scrollIntoView({ block: "nearest" });
  if (cell.outputArea?.model.length) setTimeout(showResult, 300);
}

export function addRunButton(app, panel) {
  // A phone has no Shift+Enter. The press must not take the focus from the cell that is being typed in.
  const run = element("button", { className: "sg-run", textContent: "▶ Run", onmousedown: event => event.preventDefault() });
  run.onclick = () => runAndMoveOn(app, panel.content);
  panel.node.append(run);
}

// On a phone, the strips of icons at the sides would take a quarter of the width.
export function fitTheScreen({ shell }) {
  const phone = matchMedia("(max-width: 760px)");
  function fit() {
    for (const side of ["left", "right"]) {
      if (shell.isSideTabBarVisible(side) === phone.matches) shell.toggleSideTabBarVisibility(side);
    }
  }
  phone.addEventListener("change", fit);
  fit();
}

// A menu acts on the item that the pointer last moved over, and a finger does not move before it lands.
export function letFingersChooseFromMenus() {
  addEventListener("pointerdown", ({ pointerType, target, clientX, clientY }) => {
    if (pointerType === "mouse" || !target.closest?.(".lm-Menu")) return;
    target.dispatchEvent(new PointerEvent("pointermove", { bubbles: true, clientX, clientY }));
    // The click that follows a tap would land on a dialog that the item has opened, and dismiss it.
    target.addEventListener("touchend", event => event.preventDefault(), { once: true });
  }, true);
  // To lift the finger counts as leaving the menu, which would close the submenu that it has just opened.
  addEventListener("pointerleave", event => event.pointerType !== "mouse" && event.target.matches?.(".lm-Menu") && event.stopPropagation(), true);
}
