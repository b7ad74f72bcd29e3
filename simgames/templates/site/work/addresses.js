// The addresses of a notebook. The first follows `in_browser`, in simgames/publish/site/pages.py.
const SITE = new URL("../..", import.meta.url);

export function inBrowser(path, heading = "") {
  const workspace = path.replace(/\.ipynb$/, "").replace(/[^\p{L}\p{N}_]+/gu, "-");
  const wishes = Object.entries({ path, workspace, ...(heading && { at: heading }) });
  return new URL(`lite/lab/index.html?${wishes.map(([name, value]) => `${name}=${encodeURIComponent(value)}`).join("&")}`, SITE).href;
}

export const inBook = path => new URL(path.replace(/\.ipynb$/, ".html").split("/").map(encodeURIComponent).join("/"), SITE).href;
export const frontPage = new URL("index.html", SITE).href;
