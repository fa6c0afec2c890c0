// Builds elements. A string always becomes text.

/** @typedef {Record<string, string | number | ((event: Event) => void)>} Attributes */
/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes a function is a listener for the event of that name
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else element.setAttribute(name, String(value));
  }
  for (const child of children) if (child) element.append(child);
  return element;
}

/** @type {<K extends keyof HTMLElementTagNameMap>(tag: K, attributes?: Attributes, ...children: (Child | Child[])[]) => HTMLElementTagNameMap[K]} */
export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children.flat());

/** @type {(tag: keyof SVGElementTagNameMap, attributes?: Attributes, ...children: (Child | Child[])[]) => SVGElement} */
export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children.flat());

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** A titled part of the page, whose body scrolls. @type {(id: string, title: Child, body: Element) => HTMLElement} */
export const pane = (id, title, body) =>
  html("section", { id, class: "pane" }, html("h2", {}, title), html("div", { class: "body" }, body));

/**
 * The program's name and a tab for each algorithm.
 * @param {string} program
 * @param {{ name: string, summary: string, size: string }[]} algorithms
 * @param {(index: number) => void} choose
 */
export function banner(program, algorithms, choose) {
  document.title = `${program} · calligraph`;
  const tabs = algorithms.map(({ name, summary, size }, index) =>
    html(
      "button",
      { "data-algorithm": name, title: summary, click: () => choose(index) },
      name,
      html("small", {}, size),
    ),
  );
  const summary = html("p");
  return {
    element: html("header", {}, html("h1", {}, program), html("nav", { "aria-label": "Algorithm" }, tabs), summary),
    /** @param {number} chosen */
    show(chosen) {
      tabs.forEach((tab, index) => tab.setAttribute("aria-pressed", String(index === chosen)));
      summary.textContent = algorithms[chosen].summary;
    },
  };
}

/** What the address says after its `#`, so that a view can be bookmarked. */
export const bookmark = {
  read: () => new URLSearchParams(location.hash.slice(1)),
  /** @type {(fields: Record<string, string>) => string} */
  link: (fields) => `#${new URLSearchParams(fields)}`,
};

export const data = () => JSON.parse(document.getElementById("data")?.textContent ?? "");
