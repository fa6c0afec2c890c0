// The call graph. It is laid out once for all algorithms, so that nothing moves when edges come and go.

import { spell } from "page/derivation";
import { svg } from "page/dom";

/** @import { Box, Drawing, Point } from "page/data" */

const STATES = ["absent", "known", "new", "chosen"];
/** How far the drawing may be scaled to fit its pane. Past that, the pane scrolls. */
const [SMALLEST, LARGEST] = [0.62, 1.5];

/** A smooth line that is level at each point. @param {Point[]} points */
function curve(points) {
  const bends = points.slice(1).map(([x, y], index) => {
    const [lastX, lastY] = points[index];
    return `C${(lastX + x) / 2},${lastY} ${(lastX + x) / 2},${y} ${x},${y}`;
  });
  return `M${points[0]} ${bends.join(" ")}`;
}

/** @type {(box: Box, radius: number) => SVGElement[]} */
const outline = ({ label, centre: [x, y], size: [width, height] }, radius) => [
  svg("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: radius }),
  svg("text", { x, y }, label),
];

/** @param {string} state */
const arrowhead = (state) =>
  svg(
    "marker",
    {
      id: state,
      viewBox: "0 0 8 8",
      refX: 7,
      refY: 4,
      markerWidth: 8,
      markerHeight: 8,
      markerUnits: "userSpaceOnUse",
      orient: "auto",
    },
    svg("path", { d: "M0,0.8 L8,4 L0,7.2 z" }),
  );

/**
 * @param {Drawing} drawing
 * @param {(fact: string) => void} choose
 */
export function callGraph({ size: [width, height], methods, sites, edges }, choose) {
  /** @type {(kind: string, fact: string, ...parts: SVGElement[]) => SVGElement} */
  const clickable = (kind, fact, ...parts) => {
    const keydown = (/** @type {Event} */ event) =>
      /** @type {KeyboardEvent} */ (event).key === "Enter" && choose(fact);
    const attributes = {
      class: kind,
      "data-fact": fact,
      tabindex: 0,
      role: "button",
      click: () => choose(fact),
      keydown,
    };
    return svg("g", attributes, svg("title", {}, fact), parts);
  };
  const parts = [
    ...edges.map(({ site, callee, points }) => {
      const d = curve(points);
      return clickable("edge", spell("CallEdge", site, callee), svg("path", { class: "grip", d }), svg("path", { d }));
    }),
    ...sites.map((site) => {
      const attributes = { class: "site", "data-fact": spell("Reachable", site.method) };
      return svg("g", attributes, svg("path", { d: curve(site.stem) }), outline(site, site.size[1] / 2));
    }),
    ...methods.map((method) => clickable("method", spell("Reachable", method.name), ...outline(method, 5))),
  ];
  const element = svg("svg", { viewBox: `0 0 ${width} ${height}` }, svg("defs", {}, STATES.map(arrowhead)), parts);
  Object.assign(element.style, {
    minWidth: `${width * SMALLEST}px`,
    minHeight: `${height * SMALLEST}px`,
    maxWidth: `${width * LARGEST}px`,
  });
  return {
    element,
    /** @param {(fact: string) => string} stateOf */
    show(stateOf) {
      for (const part of parts) part.dataset.state = stateOf(part.dataset.fact ?? "");
    },
  };
}
