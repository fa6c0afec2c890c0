// One algorithm's call graph, indexed for the page.

/** @import { Graph } from "page/data" */

/** A method at the other end of some calls, and the lines of those calls. @typedef {{ method: number, lines: number[] }} Link */

export class Calls {
  /** @param {Graph} graph */
  constructor(graph) {
    this.graph = graph;
    /** The reachable methods, then the others. */
    this.names = [...graph.methods, ...graph.unreachable];
    this.byName = new Map(this.names.map((name, method) => [name, method]));
    this.searched = this.names.map((name) => name.split(":(")[0].replaceAll("/", ".").toLowerCase());
    /** @type {number[][]} the lists that hold each method */
    this.listsOf = this.names.map(() => []);
    graph.lists.forEach((list, index) => list.forEach((method) => this.listsOf[method].push(index)));
    /** @type {[caller: number, line: number][][]} the sites that use each list */
    this.sitesOf = graph.lists.map(() => []);
    graph.sites.forEach((_, caller) =>
      this.sites(caller).forEach(([line, list]) => this.sitesOf[list].push([caller, line])),
    );
  }

  /** @param {number} method */
  isReachable(method) {
    return method < this.graph.methods.length;
  }

  /** @param {number} method */
  isOwn(method) {
    return this.graph.own[method] !== 0;
  }

  /** @type {(method: number) => [line: number, list: number][]} */
  sites(method) {
    const flat = this.graph.sites[method] ?? [];
    return Array.from({ length: flat.length / 2 }, (_, site) => [flat[2 * site], flat[2 * site + 1]]);
  }

  /** In the order of the calls. @param {number} method */
  callees(method) {
    return links(this.sites(method).flatMap(([line, list]) => this.graph.lists[list].map((callee) => [callee, line])));
  }

  /** The application's first. @param {number} method */
  callers(method) {
    const callers = links(this.listsOf[method].flatMap((list) => this.sitesOf[list]));
    return callers.sort(
      (one, other) => +this.isOwn(other.method) - +this.isOwn(one.method) || one.method - other.method,
    );
  }

  /** A shortest path from an entry point. Each step has the lines at which it calls the next. @param {number} method */
  path(method) {
    /** @type {Link[]} */
    const steps = [{ method, lines: [] }];
    for (let callee = method, caller; (caller = this.graph.before[callee] ?? -1) >= 0; callee = caller) {
      const sites = this.sites(caller).filter(([, list]) => this.listsOf[callee].includes(list));
      steps.push(...links(sites.map(([line]) => [caller, line])));
    }
    return steps.reverse();
  }

  /** The methods whose names hold every word: those that end with the last, then the application's, first. @param {string} query */
  search(query) {
    const words = query.toLowerCase().replaceAll("/", ".").trim().split(/\s+/);
    const last = words.at(-1) ?? "";
    const found = [...this.searched.keys()].filter((method) =>
      words.every((word) => this.searched[method].includes(word)),
    );
    const rank = (/** @type {number} */ method) => 2 * +this.searched[method].endsWith(last) + +this.isOwn(method);
    return found.sort((one, other) => rank(other) - rank(one));
  }
}

/** @param {number[][]} calls each a method and a line, which is 0 if unknown */
function links(calls) {
  /** @type {Map<number, Link>} */
  const byMethod = new Map();
  for (const [method, line] of calls) {
    const link = byMethod.get(method) ?? { method, lines: [] };
    if (line && link.lines.at(-1) !== line) link.lines.push(line);
    byMethod.set(method, link);
  }
  return [...byMethod.values()];
}
