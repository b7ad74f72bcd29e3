// Two repairs to JupyterLab, for a learner who comes back. Installing the course adds them, and the browser edition has
// them too. This has the shape of an extension that JupyterLab's builder makes, so that no build is needed.
(window._JUPYTERLAB ??= {})["simgames-reading"] = (() => {
  const WIDGET = "application/vnd.jupyter.widget-view+json";
  const GO_TO_HEADING = "simgames:go-to-heading";
  const HOLD_MS = 30000;
  const anchorOf = heading => heading.replaceAll("`", "").replaceAll(" ", "-");

  // A widget that an earlier kernel made would say "model not found". Show the picture that was saved with it.
  async function showSavedPictures({ content: notebook, context, sessionContext }) {
    let forgotten = [];
    const choose = notebook.rendermime.preferredMimeType.bind(notebook.rendermime);
    notebook.rendermime.preferredMimeType = (bundle, ...rest) => {
      const { [WIDGET]: widget, ...others } = bundle;
      return choose(forgotten.includes(widget?.model_id) ? others : bundle, ...rest);
    };

    await context.ready;
    const outputsOf = ({ outputs }) => Array.from({ length: outputs?.length ?? 0 }, (_, place) => outputs.get(place));
    const saved = [...context.model.cells].flatMap(outputsOf).filter(output => output.data[WIDGET]);
    const idOf = output => output.data[WIDGET].model_id;
    function drawAgain(output) {
      const { dirty } = context.model;
      output.setData({});
      context.model.dirty = dirty; // nothing has changed
    }
    if (!saved.length) return;
    forgotten = saved.map(idOf);
    saved.forEach(drawAgain);

    // If the page was only reloaded, its kernel still has them.
    await sessionContext.ready;
    const alive = (await sessionContext.session?.kernel?.requestCommInfo({}))?.content.comms ?? {};
    forgotten = forgotten.filter(id => !(id in alive));
    saved.filter(output => idOf(output) in alive).forEach(drawAgain);
  }

  // The cells above change their heights as they are drawn, so keep scrolling until the reader takes over.
  function holdAtTheTop(notebook, cell) {
    function hold() {
      // JupyterLab opens a heading's cell for editing if that is selected before it has been drawn.
      if (notebook.activeCell === cell && notebook.mode === "edit") notebook.mode = "command";
      if (notebook.activeCell === cell && !cell.rendered) cell.rendered = true;
      if (cell.node.isConnected) cell.node.scrollIntoView();
      else notebook.scrollToCell(cell, "start");
    }
    const clock = setInterval(hold, 400);
    const letGo = () => clearInterval(clock);
    setTimeout(letGo, HOLD_MS);
    for (const kind of ["wheel", "pointerdown", "keydown"]) addEventListener(kind, letGo, { capture: true, once: true });
  }

  // JupyterLab can take half a minute to find a heading in a long notebook. Returns whether there is such a heading.
  function goToHeading(notebook, heading) {
    const headingsOf = cell => [...cell.model.sharedModel.getSource().matchAll(/^#+ (.*)/gm)].map(found => anchorOf(found[1]));
    const cell = notebook?.widgets?.find(one => one.model.type === "markdown" && headingsOf(one).includes(anchorOf(heading)));
    if (!cell) return false;
    notebook.activeCellIndex = notebook.widgets.indexOf(cell);
    holdAtTheTop(notebook, cell);
    return true;
  }

  function activate({ commands, docRegistry, shell }) {
    docRegistry.addWidgetExtension("Notebook", { createNew: panel => void showSavedPictures(panel) });
    async function execute({ path, heading }) {
      const panel = [...shell.widgets("main")].find(tab => tab.context?.path === path);
      await panel?.revealed;
      return goToHeading(panel?.content, heading);
    }
    commands.addCommand(GO_TO_HEADING, { execute });

    commands.commandExecuted.connect(async (_, { id, args, result }) => {
      if (id !== "rendermime:handle-local-link" || !args.id) return;
      await result;
      execute({ path: args.path, heading: decodeURIComponent(args.id.slice(1)) });
    });
    addEventListener("click", event => {
      const address = event.target.closest?.(".jp-Notebook a")?.getAttribute("href");
      if (!address?.startsWith("#") || !goToHeading(shell.currentWidget?.content, decodeURIComponent(address.slice(1)))) return;
      event.preventDefault();
      event.stopPropagation();
    }, true);
  }

  return { init() {}, get: async () => () => ({ id: "simgames-reading:plugin", autoStart: true, activate }) };
})();
