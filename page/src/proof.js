// A fact's proof, as a tree that opens level by level.

import { textOf } from "page/derivation";
import { html } from "page/dom";
import { datalog } from "page/listings";

/** @import { Fact, Lesson } from "page/data" */
/** @import { Derivation } from "page/derivation" */

/** So many levels are open at first. */
const OPEN_LEVELS = 3;

/**
 * @param {Derivation} derivation
 * @param {Fact} root
 * @param {Lesson["source"]} source
 */
export function proofTree(derivation, root, source) {
  const lines = source.text.split("\n");
  const opened = new Set();

  /** @param {Fact} fact */
  const note = ({ rule, round, line }) => {
    if (rule) return html("small", {}, round ? `rule ${rule}, round ${round}` : `rule ${rule}`);
    if (!line) return html("small", {}, "input");
    return html("small", {}, `line ${line}`, html("code", {}, lines[line - source.first_line]?.trim()));
  };

  /** @type {(premise: Fact | string, level: number) => HTMLElement} */
  const branch = (premise, level) => {
    if (typeof premise === "string") return html("div", { class: "leaf" }, html("code", {}, datalog(premise)));
    const label = [html("code", { title: derivation.meaning(premise) }, datalog(textOf(premise))), note(premise)];
    if (!premise.premises) return html("div", { class: "leaf" }, label);
    const details = html("details", {}, html("summary", {}, label));
    const expand = () => {
      if (details.childElementCount > 1) return;
      details.append(
        html(
          "div",
          {},
          derivation.premises(premise).map((below) => branch(below, level + 1)),
        ),
      );
    };
    details.addEventListener("toggle", expand);
    if (level < OPEN_LEVELS && !opened.has(premise)) {
      opened.add(premise);
      details.open = true;
      expand();
    }
    return details;
  };
  return html("div", { class: "tree" }, branch(root, 0));
}
