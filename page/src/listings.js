// The program's source and an algorithm's rules, with the lines that matter now marked.

import { html } from "page/dom";

/** @import { Lesson, Rule } from "page/data" */

/** Splits text by a pattern whose named groups are CSS classes. @type {(text: string, pattern: RegExp) => (Node | string)[]} */
function coloured(text, pattern) {
  let end = 0;
  const parts = [...text.matchAll(pattern)].flatMap((match) => {
    const before = text.slice(end, match.index);
    end = match.index + match[0].length;
    const [kind] = Object.entries(match.groups ?? {}).find(([, part]) => part) ?? [""];
    return [before, html("span", { class: kind }, match[0])];
  });
  return [...parts, text.slice(end)];
}

const OO =
  /(?<comment>#.*)|(?<keyword>\b(?:class|interface|abstract|extends|implements|global|field|func|method|var|new|call|choose|or|case|return)\b)|(?<label>^\s*(?!var\b)\w+:)/g;
const DATALOG = /(?<comment>\/\/.*)|(?<relation>\b[A-Z]\w*(?=\())|(?<keyword><-|\blet\b|!)/g;

/** @param {string} text */
export const datalog = (text) => coloured(text, DATALOG);

/** @type {(elements: Map<number, HTMLElement>, marked: Set<number | undefined>, state: string) => void} */
function mark(elements, marked, state) {
  for (const [key, element] of elements) element.dataset.state = marked.has(key) ? state : "";
  [...elements].find(([key]) => marked.has(key))?.[1].scrollIntoView({ block: "nearest" });
}

/** @param {Lesson["source"]} source */
export function sourceListing({ text, first_line }) {
  const lines = new Map(
    text
      .trimEnd()
      .split(/\r?\n/)
      .map((line, index) => {
        const number = first_line + index;
        return [number, html("div", { class: "line", "data-line": number }, coloured(line, OO))];
      }),
  );
  return { element: html("div", { class: "code" }, [...lines.values()]), mark: mark.bind(null, lines) };
}

/** Lets a rule break between its clauses only, and leaves its indent to the style sheet. @param {string} text */
const wrappable = (text) => text.replace(/\n\s+/g, "\n").replace(/, (?![A-Z!(]|let )/g, ",\u00a0");

/** The algorithm's own file comes first, then what it includes. @param {Rule[]} rules */
export function ruleListing(rules) {
  const element = html("div");
  /** @type {Map<number, HTMLElement>} */
  const shown = new Map();
  for (const file of new Set(rules.map((rule) => rule.file).reverse())) {
    element.append(html("h3", {}, file));
    for (const { number, comment, text } of rules.filter((rule) => rule.file === file)) {
      const parts = [
        comment && html("p", { class: "comment" }, comment),
        html("div", { class: "code" }, datalog(wrappable(text))),
      ];
      shown.set(number, element.appendChild(html("div", { class: "rule", "data-rule": number }, parts)));
    }
  }
  return { element, mark: mark.bind(null, shown) };
}
