// What `src/explore/` writes into the page.

export interface Lesson {
  program: string;
  source: { file: string; first_line: number; text: string };
  drawing: Drawing;
  /** The position of the algorithm that is shown first. */
  first: number;
  algorithms: Traced[];
}

export type Point = [number, number];

export interface Box {
  name: string;
  label: string;
  centre: Point;
  size: Point;
}

export interface Drawing {
  size: Point;
  methods: Box[];
  /** `stem` leads from the site's method to the site. */
  sites: (Box & { method: string; stem: Point[] })[];
  edges: { site: string; callee: string; points: Point[] }[];
}

export interface Traced {
  name: string;
  summary: string;
  rounds: number;
  relations: { name: string; meaning: string | null }[];
  rules: Rule[];
  facts: Fact[];
}

export interface Rule {
  number: number;
  text: string;
  comment: string;
  file: string;
}

export interface Fact {
  relation: string;
  values: string[];
  round?: number;
  rule?: number;
  /** A position in `facts`, or a negation or a condition. */
  premises?: (number | string)[];
  line?: number;
}

export interface Atlas {
  program: string;
  algorithms: Graph[];
}

/** A method is a position in `methods`. */
export interface Graph {
  name: string;
  summary: string;
  methods: string[];
  /** Whether each method is the application's. */
  own: (0 | 1)[];
  /** For each method, its sites: a line and a position in `lists`, then the next. */
  sites: number[][];
  lists: number[][];
  entry: number | null;
  /** The method before each on a shortest path from an entry point. */
  before: (number | null)[];
  unreachable: string[];
}
