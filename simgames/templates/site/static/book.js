// What the theme leaves undone: for a keyboard, for a small screen, and for search.
const SCROLLERS = ".formula, .wide, .cell_output .output, .bd-article pre, .stepper .picture";

// A box that is wider than the page says so, and the arrow keys can scroll it.
function markIfCutOff({ target: box }) {
  const isCutOff = box.scrollWidth > box.clientWidth + 1;
  if (isCutOff) box.tabIndex = 0;
  const sign = box.nextElementSibling?.matches(".scroll-sign") ? box.nextElementSibling : undefined;
  if (isCutOff && !sign) box.insertAdjacentHTML("afterend", '<div class="scroll-sign" aria-hidden="true">Scroll sideways for more →</div>');
  if (!isCutOff) sign?.remove();
}

const sizes = new ResizeObserver(entries => entries.forEach(markIfCutOff));
const watchSizes = () => document.querySelectorAll(SCROLLERS).forEach(box => sizes.observe(box));
watchSizes();
addEventListener("stepperadded", watchSizes);

// A figure opens at its full size.
function enlarge(figure) {
  const dialog = Object.assign(document.createElement("dialog"), { className: "enlarged", ariaLabel: "The figure at its full size" });
  dialog.innerHTML = '<form method="dialog"><button>Close</button></form><div tabindex="0"></div>';
  dialog.lastChild.append(figure.cloneNode());
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
}

for (const figure of document.querySelectorAll(".cell_output img")) {
  const button = Object.assign(document.createElement("button"), { type: "button", className: "enlarge", title: "Enlarge" });
  figure.replaceWith(button);
  button.append(figure);
  button.onclick = () => enlarge(figure);
}

// A search result quotes its page. It must not quote a hint or an answer, which are all in folds.
if (typeof Search !== "undefined") {
  const textOf = Search.htmlToText;
  Search.htmlToText = (html, anchor) => {
    const page = new DOMParser().parseFromString(html, "text/html");
    for (const fold of page.querySelectorAll("article details")) fold.remove();
    return textOf(page.documentElement.outerHTML, anchor);
  };
}

addEventListener("load", () => {
  for (const button of document.querySelectorAll(".search-button-field")) button.removeAttribute("aria-label"); // it hid the words
});
