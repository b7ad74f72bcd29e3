// Our JupyterLab extension. It has the shape of one that JupyterLab's builder makes, so that a build needs no Node.js.
(window._JUPYTERLAB ??= {})["simgames-work"] = {
  init(shared) {
    this.shared = shared;
  },
  async get() {
    const ours = await Promise.all([import("./saving.js"), import("./storage.js"), import("./layout.js")]);
    const [{ keepSaved }, { nameOf }, { furnish, showTheNotebookAlone }] = ours;
    const library = async name => (await Object.values(this.shared[name])[0].get())();
    const { IServiceWorkerManager } = await library("@jupyterlite/apputils");
    const { Widget } = await library("@lumino/widgets");

    function activate(app, serviceWorker) {
      // A kernel that starts before the service worker is ready never sees the course's files.
      const sessions = app.serviceManager.sessions;
      const start = sessions.startNew.bind(sessions);
      sessions.startNew = async (...given) => {
        if (navigator.serviceWorker) await serviceWorker?.ready.catch(() => {});
        return start(...given);
      };

      const seen = new WeakSet(); // two views of one file share a context
      function createNew(_, context) {
        if (!seen.has(context)) context.ready.then(() => keepSaved(app, context));
        seen.add(context);
      }
      for (const kind of ["Notebook", "Editor"]) app.docRegistry.addWidgetExtension(kind, { createNew });

      app.docRegistry.addWidgetExtension("Notebook", { createNew: panel => furnish(app, panel) });
      showTheNotebookAlone(app, Widget);

      // File > Download clicks a link that names the whole path, which a browser would turn into exercises_war.ipynb.
      addEventListener("click", ({ target }) => target.download && (target.download = nameOf(target.download)), true);
    }
    return () => ({ id: "simgames-work:plugin", autoStart: true, optional: [IServiceWorkerManager], activate });
  },
};
