import assert from "node:assert/strict";
import { test } from "node:test";
import { attributes, calligraph, explore, open } from "./browser.js";

const running = explore(["inputs/running.oo"]);

const drawn = async (page, kind) => (await attributes(page, `.${kind}:not([data-state=absent])`, "data-fact")).sort();

/** Clicks with the mouse, at a point of the edge that no other covers. */
async function clickEdge(page, fact) {
  const point = await page.locator(`[data-fact="${fact}"] .grip`).evaluate((path) => {
    const along = Array.from({ length: 50 }, (_, at) => path.getPointAtLength((path.getTotalLength() * at) / 50));
    const onScreen = along.map((point) => point.matrixTransform(path.getScreenCTM()));
    const free = onScreen.filter(({ x, y }) => document.elementFromPoint(x, y).parentNode === path.parentNode);
    return free.map(({ x, y }) => [x, y])[free.length >> 1];
  });
  await page.mouse.click(...point);
}

test("each algorithm shows exactly its own edges, and nothing moves", async (t) => {
  const page = await open(t, running);
  const places = await attributes(page, ".edge path", "d");
  const algorithms = await attributes(page, "nav button", "data-algorithm");
  assert.ok(algorithms.length > 3);
  for (const algorithm of algorithms) {
    await page.click(`[data-algorithm="${algorithm}"]`);
    const facts = calligraph(["facts", "--only", "CallEdge", "--algo", algorithm, "inputs/running.oo"]);
    assert.deepEqual(await drawn(page, "edge"), facts.trim().split("\n").slice(1).sort());
  }
  await page.click('[data-algorithm="cha"]');
  assert.equal(await page.locator("#rules h3").first().textContent(), "rules/cha.dl");
  assert.deepEqual(await attributes(page, ".edge path", "d"), places);
});

test("dragging the slider goes through the rounds", async (t) => {
  const page = await open(t, running);
  assert.equal(await page.textContent("output"), "Round 6 adds nothing: fixed point");
  const { x, y, width, height } = await page.locator("input[type=range]").boundingBox();
  await page.mouse.move(x + width - 6, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x, y + height / 2);
  assert.deepEqual(await drawn(page, "method"), []);
  await page.mouse.move(x + width / 3, y + height / 2);
  await page.mouse.up();

  assert.equal(await page.textContent("output"), "Round 2 of 6 adds 5 facts");
  assert.deepEqual([await drawn(page, "method"), await drawn(page, "edge")], [["Reachable(main)"], []]);
  assert.match(await page.textContent(".round[data-state=new]"), /Instantiated\(Square\)/);
  assert.ok((await page.locator(".line[data-state=new]").allTextContents()).includes("    b = new Square"));
  assert.match((await page.locator(".rule[data-state=new]").allTextContents()).join(), /Instantiated\(class\) <-/);

  await page.getByLabel("Next round").click();
  assert.deepEqual(await attributes(page, ".edge[data-state=new]", "data-fact"), ["CallEdge(main:22, report)"]);
});

test("playing runs from nothing to the fixed point", async (t) => {
  const page = await open(t, running);
  await page.clock.install();
  await page.click("#play");
  assert.ok((await drawn(page, "edge")).length < 13);
  await page.clock.runFor(60_000);
  assert.deepEqual([(await drawn(page, "edge")).length, await page.textContent("#play")], [13, "Play"]);
});

test("a click on an edge shows its proof, down to the source", async (t) => {
  const page = await open(t, running);
  await clickEdge(page, "CallEdge(s3, Square.draw)");
  assert.match(
    await page.textContent("#proof"),
    /CallEdge\(s3, Square.draw\).*Instantiated\(Square\).*line 15b = new Square/,
  );
  assert.ok((await attributes(page, ".line[data-state=chosen]", "data-line")).includes("15"));

  await page.locator("#proof summary", { hasText: "Subclass(Shape, Shape)" }).click();
  await page.locator("#proof .leaf", { hasText: "Declared(Shape)" }).waitFor();

  // The address keeps the view.
  const again = await open(t, page.url());
  assert.deepEqual(await attributes(again, ".edge[data-state=chosen]", "data-fact"), ["CallEdge(s3, Square.draw)"]);
});

test("an edge that has vanished names the algorithms that have it", async (t) => {
  const page = await open(t, running);
  await clickEdge(page, "CallEdge(s2, Triangle.draw)");
  assert.match(await page.textContent("#proof"), /does not hold under rta/);
  await page.locator("#proof button", { hasText: "cha" }).click();
  assert.match(await page.textContent("#proof"), /Concrete\(Triangle\)/);
});

test("the graph can take the whole width", async (t) => {
  const page = await open(t, running);
  const width = async () => (await page.locator("#graph").boundingBox()).width;
  const before = await width();
  await page.click("#enlarge");
  assert.ok((await width()) > 1.8 * before);
});

test("markup in a program stays text", async (t) => {
  const markup = `</script><!-- <img src=x onerror="document.title='ran'"> &amp;`;
  const page = await open(t, explore(["-"], `=== ${markup}\n# ${markup}\nclass Café\nfunc main { }\n`));
  assert.equal(await page.textContent("h1"), markup);
  assert.equal(await page.textContent('[data-line="2"]'), `# ${markup}`);
  assert.equal(await page.textContent('[data-line="3"]'), "class Café");
  assert.equal(await page.locator("img").count(), 0);
});
