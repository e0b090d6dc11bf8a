/* All the groups of a run over time, with the choice of one, and all pairs of frames. */
/* global ALL, DATA, GROUP, TIMES, byId, chart, element, extent, heat, nearestOf, shortNumber, timeChart, timeText, timeTicks, unpackWords, widened */
/* exported drawGroups, drawPairs, offerGroups */

function openGroup(number) {
  location.hash = number;
}

/* The number of the nearest of some times, for each of `count` even steps through the range. It is
 * -1 more than half an interval past the ends. */
function nearestAtSteps(times, [low, high], count) {
  const last = times.length - 1;
  const reach = (end, next) => Math.abs(times[end] - times[next]) / 2 || (high - low) / 50;
  let nearest = 0;
  return Array.from({ length: count }, (_, step) => {
    const time = low + (high - low) * (step + 0.5) / count;
    while (nearest < last && times[nearest + 1] - time < time - times[nearest]) {
      nearest++;
    }
    return time < times[0] - reach(0, 1) || time > times[last] + reach(last, last - 1) ? -1 : nearest;
  });
}

const STRIP_PIXELS = 300;

/* With a circle at each of the group's events. */
function heatStrip({ curves, events }, name, [low, high], times) {
  const canvas = element("canvas", { width: STRIP_PIXELS, height: 1 });
  const context = canvas.getContext("2d");
  nearestAtSteps(curves.time, times, STRIP_PIXELS).forEach((row, pixel) => {
    context.fillStyle = row < 0 ? "#fff" : heat((curves[name][row] - low) / (high - low));
    context.fillRect(pixel, 0, 1, 1);
  });
  const marks = events.time.map((time) => element("i", { style: `left: ${100 * (time - times[0]) / (times[1] - times[0])}%` }));
  return element("div", {}, canvas, ...marks);
}

/* The open group's line lies on top, and under it those of the groups with an event. */
function drawGroupLines(container, name, range, times) {
  const plot = chart(container, 140, times, widened(range), DATA.timeName, timeTicks(times));
  const rankOf = (number) => (number === GROUP ? 2 : Number(ALL.groups[number].events.kind.length > 0));
  for (const number of [...ALL.groups.keys()].sort((a, b) => rankOf(a) - rankOf(b))) {
    const { curves, name: group } = ALL.groups[number];
    const places = curves.time.map((time, i) => `${plot.x(time).toFixed(1)} ${plot.y(curves[name][i]).toFixed(1)}`);
    const line = plot.add("path", { class: `group-line ${["calm", "changed", "open"][rankOf(number)]}`, d: `M${places.join("L")}` }, element("title", {}, group));
    line.onclick = () => openGroup(number);
  }
}

function groupCard(name, times) {
  const range = extent(ALL.groups.flatMap((group) => group.curves[name]));
  const rows = ALL.groups.map((group, number) => {
    const row = element("div", { class: number === GROUP ? "strip chosen" : "strip", title: group.name },
      element("span", {}, group.name), heatStrip(group, name, range, times));
    row.onclick = () => openGroup(number);
    return row;
  });
  const scale = element("output", {}, shortNumber(range[0]), element("i", { class: "heat" }), shortNumber(range[1]));
  const lines = element("div", { class: "group-lines" });
  return { card: element("div", {}, element("h3", {}, name, scale), lines, element("div", {}, ...rows)), draw: () => drawGroupLines(lines, name, range, times) };
}

/* Of six curves: first those that most events rest on, and then the paper's. */
function drawGroups() {
  const evidence = ALL.groups.flatMap((group) => group.events.evidence.map(String));
  const countOf = (name) => evidence.filter((other) => other === name).length;
  const leading = [...new Set(evidence)].sort((a, b) => countOf(b) - countOf(a)).slice(0, 3);
  const names = [...new Set([...leading, "geom", "topo", "he_sym", "pe", "he_v", "he_e"])].slice(0, 6);
  const times = widened(extent(ALL.groups.flatMap((group) => group.curves.time)));
  const cards = names.map((name) => groupCard(name, times));
  byId("heat-maps").replaceChildren(...cards.map(({ card }) => card));
  cards.forEach(({ draw }) => draw());
}

function offerGroups() {
  const picker = byId("group");
  picker.replaceChildren(...ALL.groups.map(({ name, events }) =>
    element("option", {}, events.kind.length ? `${name} (${[...new Set(events.kind)].join(", ")})` : name)));
  picker.selectedIndex = GROUP;
  picker.onchange = () => openGroup(picker.selectedIndex);
  addEventListener("hashchange", () => location.reload());
  const changed = ALL.groups.filter((group) => group.events.kind.length).length;
  byId("group-count").textContent = `${changed} of ${ALL.groups.length} groups have an event. `
    + "Each was tested on its own, so this does not show that any two differ.";
  byId("group-choice").hidden = byId("groups").hidden = false;
}

/* A picture of the matrix, with time running rightwards and upwards. */
function pairsPicture(times, range, valueAt) {
  const pixels = 400;
  const canvas = element("canvas", { width: pixels, height: pixels });
  const context = canvas.getContext("2d");
  const cells = nearestAtSteps(times, range, pixels);
  const spans = [...times.keys()].map((cell) => [cells.indexOf(cell), cells.lastIndexOf(cell) + 1]);
  const [low, high] = DATA.pairs.scale;
  spans.forEach(([bottom, top], up) => spans.forEach(([left, right], across) => {
    context.fillStyle = heat((valueAt(across, up) - low) / (high - low));
    context.fillRect(left, pixels - top, right - left, top - bottom);
  }));
  return canvas.toDataURL();
}

/* A long series has its matrix at evenly spaced frames. Returns the function that moves its cursor. */
function drawPairs(page) {
  const words = unpackWords(DATA.pairs.values);
  const side = Math.sqrt(words.length);
  const times = Array.from({ length: side }, (_, cell) => TIMES[Math.floor(cell * (TIMES.length - 1) / Math.max(side - 1, 1))]);
  const valueAt = (across, up) => DATA.pairs.highest * words[up * side + across] / 65535;
  const range = widened([TIMES[0], TIMES[TIMES.length - 1]]);
  byId("pairs").hidden = false;
  const plot = timeChart(byId("pairs-map"), byId("pairs-map").clientWidth - 18, null, page);
  const y = (time) => plot.bottom - (plot.x(time) - plot.left);
  for (const [time, text] of timeTicks(range)(plot.bottom - plot.top)) {
    plot.add("text", DATA.curves.date ? { transform: `translate(${plot.left - 5} ${y(time)}) rotate(-90)`, "text-anchor": "middle" }
      : { x: plot.left - 3, y: y(time) + 4, "text-anchor": "end" }, text);
  }
  const length = plot.right - plot.left;
  plot.svg.querySelector(".cursor").before(element("image", { href: pairsPicture(times, range, valueAt), x: plot.left, y: plot.top, width: length, height: length }));
  plot.svg.addEventListener("pointermove", (pointer) => {
    const box = plot.svg.getBoundingClientRect();
    const cellAt = (pixel) => nearestOf(times, plot.valueAt(pixel));
    const [across, up] = [cellAt(pointer.clientX - box.left), cellAt(plot.left + plot.bottom - (pointer.clientY - box.top))];
    byId("pair").textContent = `${timeText(times[across])} and ${timeText(times[up])}: ${shortNumber(valueAt(across, up))}`;
  });
  byId("pairs-scale").replaceChildren(shortNumber(DATA.pairs.scale[0]), element("i", { class: "heat" }),
    `${shortNumber(DATA.pairs.scale[1])}, which spans the middle 90% of the values between different frames.`);
  return plot.moveCursor;
}
