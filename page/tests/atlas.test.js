import assert from "node:assert/strict";
import { test } from "node:test";
import { attributes, calligraph, explore, open } from "./browser.js";

const JAVAC = ["--main", "com.sun.tools.javac.Main"];
const javac = explore(["--algo", "rta,cha", ...JAVAC]);

async function find(page, query) {
  await page.getByLabel("Search methods").fill(query);
  const first = page.locator(".result a").first();
  const name = await first.textContent();
  await first.click();
  await page.locator("#method h2").getByText(name).waitFor();
}

test("javac opens at main, and callees expand level by level", async (t) => {
  const page = await open(t, javac);
  assert.equal(await page.textContent("#method h2"), "Main.main(String[])");
  await page.locator("#callees summary", { hasText: "Main.compile(String[])" }).locator("small").click();
  await page.locator("#callees details details", { hasText: "Main.<init>(String)" }).waitFor();
});

test("search leads to a method, its callers and the path from main", async (t) => {
  const page = await open(t, javac);
  await find(page, "comp.attr.visitlambda");
  assert.equal(await page.textContent("#method h2"), "Attr.visitLambda(JCTree$JCLambda)");
  assert.match(await page.textContent("#callers"), /JCTree\$JCLambda.accept\(JCTree\$Visitor\)line \d+/);

  const steps = await attributes(page, ".step a", "title");
  assert.match(steps.at(-1), /Attr.visitLambda:/);
  assert.ok(steps.length > 2 && steps.every((step) => step.startsWith("com/sun/")), steps.join());
  const callers = calligraph(["callers", "--all", "--format", "methods", steps.at(-2), ...JAVAC]);
  assert.ok(callers.split("\n").includes(steps.at(-3)));

  await page.goBack();
  await page.locator("#method h2").getByText("Main.main").waitFor();
});

test("a method with thousands of callers puts few on the page", async (t) => {
  const page = await open(t, javac);
  await find(page, "java.lang.Object.<init>");
  assert.match(await page.textContent("#callers h2"), /^\d+,\d{3} callers$/);
  await page.click("#callers .more");
  assert.equal(await page.locator("#callers summary").count(), 200);
  assert.ok((await page.locator("*").count()) < 3000);
});

test("another algorithm reaches a method that the first does not", async (t) => {
  const text = calligraph(["gen", "--family", "chain", "--size", "200"]);
  const extra =
    "class Base class Never extends Base method Base.go { } method Never.go { } func main { var b: Base  b = new Base  go: b.go()";
  const page = await open(t, explore(["--algo", "rta,cha", "-"], text.replace("func main {", extra)));
  await find(page, "Never.go");
  assert.match(await page.textContent("#path"), /unreachable under rta/);
  await page.click("[data-algorithm=cha]");
  await page.locator(".step").first().waitFor();
  assert.deepEqual(await attributes(page, ".step a", "title"), ["main", "Never.go"]);
});
