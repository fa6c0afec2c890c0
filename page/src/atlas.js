// The page for a large program: one method at a time, with its callers, its callees and a path to it.

import { Calls } from "page/calls";
import { banner, bookmark, counted, data, html, pane } from "page/dom";
import { signature } from "page/signature";

/** @import { Link } from "page/calls" */
/** @import { Atlas } from "page/data" */

/** No list puts more rows on the page at once. */
const ROWS = 100;
const LINES = 3;

/** @type {Atlas} */
const atlas = data();
/** @type {Calls[]} each is indexed when it is first shown */
const indexed = [];
const state = { algorithm: 0, name: "" };
const current = () => (indexed[state.algorithm] ??= new Calls(atlas.algorithms[state.algorithm]));

/** @type {(algorithm: number, method: string) => string} */
const linkTo = (algorithm, method) => bookmark.link({ algo: atlas.algorithms[algorithm].name, method });

/** @param {number} method */
function methodLink(method) {
  const calls = current();
  const full = calls.names[method];
  const { name, parameters } = signature(full);
  const kind = !calls.isReachable(method) ? "unreachable" : calls.isOwn(method) ? "own" : "library";
  return html(
    "a",
    { class: kind, href: linkTo(state.algorithm, full), title: full },
    name,
    html("span", {}, parameters),
  );
}

/** @param {Link} link */
function row({ method, lines }) {
  const listed = lines.slice(0, LINES).join(", ") + (lines.length > LINES ? ", …" : "");
  return [methodLink(method), listed && html("small", {}, `line${lines.length > 1 ? "s" : ""} ${listed}`)];
}

/** @type {<T>(items: T[], draw: (item: T) => HTMLElement) => HTMLElement} */
function paged(items, draw) {
  const list = html("div", {}, !items.length && html("small", {}, "none"));
  /** @param {number} start */
  const add = (start) => {
    list.append(...items.slice(start, start + ROWS).map(draw));
    const left = items.length - start - ROWS;
    if (left <= 0) return;
    const more = list.appendChild(html("button", { class: "more" }, `${left.toLocaleString("en")} more`));
    more.addEventListener("click", () => {
      more.remove();
      add(start + ROWS);
    });
  };
  add(0);
  return list;
}

/** @type {(links: Link[], next: (method: number) => Link[]) => HTMLElement} */
const tree = (links, next) =>
  paged(links, (link) => {
    const details = html("details", {}, html("summary", {}, row(link)));
    details.addEventListener("toggle", () => details.append(tree(next(link.method), next)), { once: true });
    return details;
  });

const tabs = atlas.algorithms.map((graph) => ({ ...graph, size: counted(graph.methods.length, "method") }));
const top = banner(atlas.program, tabs, (algorithm) => (location.hash = linkTo(algorithm, state.name)));
const query = html("input", {
  type: "search",
  placeholder: "Search methods",
  "aria-label": "Search methods",
  autofocus: "",
  input: search,
});
const [results, heading, path] = [html("div"), html("div", { id: "method" }), html("div")];
const sides = /** @type {const} */ (["callers", "callees"]).map((side) => ({
  side,
  title: html("span"),
  list: html("div", { class: "tree" }),
}));

document.body.className = "atlas";
document.body.append(
  top.element,
  pane("search", query, results),
  heading,
  pane("path", "A shortest path from an entry point, within the application if there is one", path),
  ...sides.map(({ side, title, list }) => pane(side, title, list)),
);

function search() {
  const calls = current();
  const found = calls.search(query.value);
  const result = (/** @type {number} */ method) =>
    html("div", { class: "result" }, methodLink(method), html("small", {}, signature(calls.names[method]).package));
  results.replaceChildren(html("p", { class: "hint" }, counted(found.length, "method")), paged(found, result));
}

function show() {
  const calls = current();
  // A library method that this algorithm does not reach has no number.
  const method = calls.byName.get(state.name);
  const isReachable = method !== undefined && calls.isReachable(method);
  const { package: from, name, parameters } = signature(state.name);
  heading.replaceChildren(html("h2", {}, name, html("span", {}, parameters)), html("small", {}, from));
  const steps = isReachable && calls.path(method);
  const drawn = steps && paged(steps, (step) => html("div", { class: "step" }, row(step)));
  path.replaceChildren(drawn || html("p", { class: "hint" }, `It is unreachable under ${calls.graph.name}.`));
  for (const { side, title, list } of sides) {
    const links = isReachable ? calls[side](method) : [];
    title.textContent = counted(links.length, side.slice(0, -1));
    list.replaceChildren(tree(links, (method) => calls[side](method)));
  }
}

function restore() {
  const fields = bookmark.read();
  const algorithm = Math.max(
    atlas.algorithms.findIndex(({ name }) => name === fields.get("algo")),
    0,
  );
  const isOther = algorithm !== state.algorithm || !results.firstChild;
  const { methods, entry } = atlas.algorithms[algorithm];
  Object.assign(state, { algorithm, name: fields.get("method") ?? methods[entry ?? 0] ?? "" });
  top.show(algorithm);
  if (isOther) search();
  show();
}

addEventListener("hashchange", restore);
restore();
