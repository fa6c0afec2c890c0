// Method names as a programmer reads them.

/** @type {Record<string, string>} */
const PRIMITIVES = { B: "byte", C: "char", D: "double", F: "float", I: "int", J: "long", S: "short", Z: "boolean" };

/** `a/B.c:([IZ)V` has the package `a`, the name `B.c` and the parameters `(int[], boolean)`. @param {string} full */
export function signature(full) {
  const [, path, name, descriptor] = /^(?:(.*)\/)?([^/]*):\((.*)\)/s.exec(full) ?? [];
  if (descriptor === undefined) return { package: "", name: full, parameters: "" };
  const types = [...descriptor.matchAll(/(\[*)(?:L(?:[^;]*\/)?([^;]*);|(.))/gs)].map(
    ([, arrays, className, letter]) => (className ?? PRIMITIVES[letter]) + "[]".repeat(arrays.length),
  );
  return { package: path?.replaceAll("/", ".") ?? "", name, parameters: `(${types.join(", ")})` };
}
