// The page for a small program: source, rules and graph, round by round.

import { Derivation, textOf } from "page/derivation";
import { banner, bookmark, counted, data, html, pane } from "page/dom";
import { callGraph } from "page/drawing";
import { datalog, ruleListing, sourceListing } from "page/listings";
import { proofTree } from "page/proof";

/** @import { Fact, Lesson } from "page/data" */

const MILLISECONDS_A_ROUND = 900;

/** @type {Lesson} */
const lesson = data();
const derivations = lesson.algorithms.map((traced) => new Derivation(traced));

/** `round` is Infinity at the fixed point, so that it stays there when the algorithm changes. */
const state = { algorithm: lesson.first, round: Infinity, fact: "" };
let player = 0;

const current = () => derivations[state.algorithm];
const round = () => Math.min(state.round, current().lastRound);

/** @param {Partial<typeof state>} change */
function update(change) {
  Object.assign(state, change);
  if (state.round >= current().lastRound) state.round = Infinity;
  const fields = { algo: current().traced.name, round: String(round()), fact: state.fact };
  history.replaceState(null, "", bookmark.link(fields));
  show();
}

/** @param {string} fact */
const choose = (fact) => update({ fact: fact === state.fact ? "" : fact });
/** @param {number} round */
const goTo = (round) => update({ round: Math.max(round, 0), fact: "" });

function pause() {
  clearInterval(player);
  player = 0;
  play.textContent = "Play";
}

function togglePlay() {
  if (player) return pause();
  if (state.round === Infinity) goTo(0);
  play.textContent = "Pause";
  player = setInterval(() => (state.round === Infinity ? pause() : goTo(round() + 1)), MILLISECONDS_A_ROUND);
}

/** Gives the graph the room of the source and the rules. @param {Event} event */
function toggleEnlarged({ currentTarget }) {
  /** @type {Element} */ (currentTarget).ariaPressed = String(document.body.classList.toggle("enlarged"));
}

const tabs = derivations.map(({ traced, edges }) => ({ ...traced, size: counted(edges, "edge") }));
const top = banner(lesson.program, tabs, (algorithm) => update({ algorithm }));
const source = sourceListing(lesson.source);
const rules = lesson.algorithms.map((traced) => ruleListing(traced.rules));
const graph = callGraph(lesson.drawing, choose);
const play = html("button", { id: "play", click: togglePlay }, "Play");
const slider = html("input", { type: "range", min: 0, "aria-label": "Round", input: () => goTo(slider.valueAsNumber) });
const [status, shownRules, facts, proof] = [html("output"), html("div"), html("div"), html("div")];

/** @type {(label: string, text: string, by: number) => HTMLElement} */
const stepper = (label, text, by) => html("button", { "aria-label": label, click: () => goTo(round() + by) }, text);
const key = html(
  "span",
  {},
  "Call graph",
  html("button", { id: "enlarge", "aria-pressed": "false", click: toggleEnlarged }, "Enlarge"),
  Object.entries({ new: "this round", known: "earlier", chosen: "in the proof", absent: "not derived" }).map(
    ([state, text]) => html("small", { class: "key", "data-state": state }, text),
  ),
);

document.body.className = "lesson";
document.body.append(
  top.element,
  pane("source", lesson.source.file, source.element),
  pane("rules", "Rules", shownRules),
  pane("graph", key, graph.element),
  html(
    "div",
    { id: "rounds" },
    play,
    stepper("Previous round", "‹", -1),
    slider,
    stepper("Next round", "›", 1),
    status,
  ),
  pane("facts", "New facts, by round", facts),
  pane("proof", "Proof", proof),
);

function show() {
  const derivation = current();
  const chosen = derivation.byText.get(state.fact);
  // Without a choice, the marks show what this round's rules matched.
  const support = chosen
    ? derivation.support([chosen])
    : derivation.support(derivation.byRound[round()], (premise) => !premise.round);
  const marks = chosen ? "chosen" : "new";

  top.show(state.algorithm);
  if (shownRules.firstChild !== rules[state.algorithm].element)
    shownRules.replaceChildren(rules[state.algorithm].element);
  rules[state.algorithm].mark(new Set(support.map((fact) => fact.rule)), marks);
  source.mark(new Set(support.map((fact) => fact.line)), marks);
  const inProof = new Set(chosen ? support : []);
  graph.show((text) => {
    const fact = derivation.byText.get(text);
    if (fact && inProof.has(fact)) return "chosen";
    if (!fact?.round || fact.round > round()) return "absent";
    return fact.round === round() ? "new" : "known";
  });
  showRounds(derivation);
  proof.replaceChildren(chosen ? proofTree(derivation, chosen, lesson.source) : withoutProof());
}

/** @param {Derivation} derivation */
function showRounds({ byRound, lastRound }) {
  slider.max = String(lastRound);
  slider.valueAsNumber = round();
  if (round() === 0) status.value = "Before round 1, nothing is known";
  else if (round() === lastRound) status.value = `Round ${lastRound} adds nothing: fixed point`;
  else status.value = `Round ${round()} of ${lastRound} adds ${counted(byRound[round()].length, "fact")}`;

  /** @param {Fact} fact */
  const button = (fact) => {
    const text = textOf(fact);
    const attributes = {
      "aria-pressed": String(text === state.fact),
      title: current().meaning(fact),
      click: () => choose(text),
    };
    return html("button", attributes, html("code", {}, datalog(text)), html("small", {}, `rule ${fact.rule}`));
  };
  // The latest round comes first, where it needs no scrolling.
  const groups = byRound.slice(1, round() + 1).map((added, index) => {
    const attributes = { class: "round", "data-round": index + 1, "data-state": index + 1 === round() ? "new" : "" };
    return html("div", attributes, added.length ? added.map(button) : html("small", {}, "nothing new"));
  });
  facts.replaceChildren(html("div", {}, groups.reverse()));
}

function withoutProof() {
  if (!state.fact) return html("p", { class: "hint" }, "Click an edge, a method or a fact to see why it holds.");
  const others = derivations.flatMap(({ byText, traced }, algorithm) =>
    byText.has(state.fact) ? [html("button", { click: () => update({ algorithm }) }, traced.name)] : [],
  );
  return html(
    "p",
    { class: "hint" },
    html("code", {}, datalog(state.fact)),
    ` does not hold under ${current().traced.name}. `,
    others.length ? ["See its proof under ", ...others] : "No algorithm here derives it.",
  );
}

function restore() {
  const fields = bookmark.read();
  const algorithm = lesson.algorithms.findIndex(({ name }) => name === fields.get("algo"));
  const round = Number.parseInt(fields.get("round") ?? "");
  update({
    algorithm: algorithm < 0 ? lesson.first : algorithm,
    round: round >= 0 ? round : Infinity,
    fact: fields.get("fact") ?? "",
  });
}

addEventListener("hashchange", restore);
restore();
