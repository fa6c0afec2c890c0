// One algorithm's trace, indexed for the page.

/** @import { Fact, Traced } from "page/data" */

/** @type {(relation: string, ...values: string[]) => string} */
export const spell = (relation, ...values) => `${relation}(${values.join(", ")})`;

/** @type {(fact: Fact) => string} */
export const textOf = (fact) => spell(fact.relation, ...fact.values);

export class Derivation {
  /** @param {Traced} traced */
  constructor(traced) {
    this.traced = traced;
    this.byText = new Map(traced.facts.map((fact) => [textOf(fact), fact]));
    /** The round that adds nothing. */
    this.lastRound = traced.rounds + 1;
    /** @type {Fact[][]} */
    this.byRound = Array.from({ length: this.lastRound + 1 }, () => []);
    for (const fact of traced.facts) if (fact.round) this.byRound[fact.round].push(fact);
    this.edges = traced.facts.filter((fact) => fact.relation === "CallEdge").length;
  }

  /** @param {Fact} fact */
  premises(fact) {
    return (fact.premises ?? []).map((premise) => (typeof premise === "number" ? this.traced.facts[premise] : premise));
  }

  /**
   * The facts, and what they rest on.
   * @param {Fact[]} facts
   * @param {(premise: Fact) => boolean} follow
   */
  support(facts, follow = () => true) {
    const found = new Set(facts);
    for (const fact of found) {
      for (const premise of this.premises(fact)) if (typeof premise !== "string" && follow(premise)) found.add(premise);
    }
    return [...found];
  }

  /** @param {Fact} fact */
  meaning(fact) {
    return this.traced.relations.find(({ name }) => name === fact.relation)?.meaning ?? "";
  }
}
