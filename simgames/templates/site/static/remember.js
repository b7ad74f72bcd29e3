// Show what this browser's saved notebooks say has been begun and done. No other record is kept.
import { inBook, inBrowser } from "../lite/work/addresses.js";
import { element } from "../lite/work/elements.js";
import { standingOf, stopToCarryOn } from "../lite/work/standing.js";
import { savedNotebooks } from "../lite/work/storage.js";
import { route } from "./route.js";

const plain = heading => heading.replaceAll("`", "");

function markLinksTo(stop) {
  const words = stop.isDone ? "✓ done" : stop.ticks ? `◐ ${stop.ticks} of ${stop.tasks}` : "◐ begun";
  for (const link of document.querySelectorAll(".route a, .bd-sidenav a")) {
    if (link.href.split("#")[0] === inBook(stop.path)) link.append(" ", element("span", { className: "standing", textContent: words }));
  }
}

function offerToCarryOn(box, stops) {
  const next = stopToCarryOn(stops);
  const count = stops.filter(stop => stop.isDone).length;
  const finished = count ? `Welcome back. You have finished ${count} of ${stops.length} notebooks.` : "Welcome back.";
  box.replaceChildren(element("p", { textContent: finished }));
  if (next) {
    const textContent = `Carry on: ${next.title}${next.place ? `, at ${plain(next.place)}` : ""}`;
    box.append(element("a", { className: "button", href: inBrowser(next.path, next.place), textContent }));
  }
  box.hidden = false;
}

async function show() {
  const saved = await savedNotebooks(route.map(stop => stop.path));
  const stops = route.map(stop => ({ ...stop, ...(saved.has(stop.path) && standingOf(stop.path, saved.get(stop.path))) }));
  const begun = stops.filter(stop => stop.isBegun || stop.isDone);
  for (const old of document.querySelectorAll(".standing")) old.remove();
  begun.forEach(markLinksTo);

  const box = document.querySelector("#carry-on");
  if (box && begun.length) offerToCarryOn(box, stops);
  const ways = document.querySelector(".ways[data-notebook]");
  const thisPage = begun.find(stop => stop.path === ways?.dataset.notebook);
  if (thisPage?.place) {
    const textContent = `Carry on in your browser, at ${plain(thisPage.place)}`;
    Object.assign(ways.querySelector(".button"), { href: inBrowser(thisPage.path, thisPage.place), textContent });
  }
}

const showIfAllowed = () => show().catch(console.warn); // a browser that forbids storage has no work in it
showIfAllowed();
addEventListener("pageshow", event => event.persisted && showIfAllowed()); // the Back button brings a page back as it was
addEventListener("workuploaded", showIfAllowed);
