/* Heat maps: across the groups of a run, with the choice of one, and of all pairs of frames. */
/* global ALL, DATA, GROUP, TIMES, byId, element, extent, heat, shortNumber, timeText, unpackWords */
/* exported drawGroups, drawPairs */

function openGroup(number) {
  location.hash = number;
}

/* One pixel per frame, stretched: each shows the frame nearest in tau. */
function heatStrip(curves, name, [low, high]) {
  const width = curves.tau.length;
  const canvas = element("canvas", { width, height: 1 });
  const context = canvas.getContext("2d");
  for (let cell = 0, row = 0; cell < width; cell++) {
    const tau = cell / Math.max(width - 1, 1);
    while (row + 1 < width && curves.tau[row + 1] - tau < tau - curves.tau[row]) {
      row++;
    }
    context.fillStyle = heat((curves[name][row] - low) / (high - low || 1));
    context.fillRect(cell, 0, 1, 1);
  }
  return canvas;
}

function heatMap(name) {
  const range = extent(ALL.groups.flatMap((group) => group.curves[name]));
  const rows = ALL.groups.map((group, number) => {
    const row = element("div", { class: number === GROUP ? "strip chosen" : "strip", title: group.name },
      element("span", {}, group.name), heatStrip(group.curves, name, range));
    row.onclick = () => openGroup(number);
    return row;
  });
  const scale = element("output", {}, shortNumber(range[0]), element("i", { class: "heat" }), shortNumber(range[1]));
  return element("div", {}, element("h3", {}, name, scale), element("div", {}, ...rows));
}

function drawGroups() {
  const picker = byId("group");
  picker.replaceChildren(...ALL.groups.map(({ name, events }) =>
    element("option", {}, events.kind.length ? `${name} (${[...new Set(events.kind)].join(", ")})` : name)));
  picker.selectedIndex = GROUP;
  picker.onchange = () => openGroup(picker.selectedIndex);
  addEventListener("hashchange", () => location.reload());
  const changed = ALL.groups.filter((group) => group.events.kind.length).length;
  byId("group-count").textContent = `${changed} of ${ALL.groups.length} groups have an event.`;
  byId("heat-maps").replaceChildren(...["he_sym", "he_v", "he_e", "pe", "topo", "geom"].map(heatMap));
  byId("group-choice").hidden = byId("groups").hidden = false;
}

/* A long series has its matrix at evenly spaced frames. Time runs rightwards and upwards. */
function drawPairs(choose) {
  const words = unpackWords(DATA.pairs.values);
  const side = Math.sqrt(words.length);
  const canvas = byId("pairs-map");
  canvas.width = canvas.height = side;
  const context = canvas.getContext("2d");
  words.forEach((word, i) => {
    context.fillStyle = heat(word / 65535);
    context.fillRect(i % side, side - 1 - Math.floor(i / side), 1, 1);
  });
  const cellAt = (pixel, length) => Math.min(Math.max(Math.floor(side * pixel / length), 0), side - 1);
  const frameOf = (cell) => Math.floor(cell * (TIMES.length - 1) / Math.max(side - 1, 1));
  canvas.onpointermove = canvas.onpointerdown = (pointer) => {
    const [across, up] = [cellAt(pointer.offsetX, canvas.clientWidth), side - 1 - cellAt(pointer.offsetY, canvas.clientHeight)];
    const value = shortNumber(DATA.pairs.highest * words[up * side + across] / 65535);
    byId("pair").textContent = `${timeText(TIMES[frameOf(across)])} and ${timeText(TIMES[frameOf(up)])}: ${value}`;
    if (pointer.buttons) {
      choose(frameOf(across));
    }
  };
  byId("pairs-scale").replaceChildren(`${DATA.timeName} from ${timeText(TIMES[0])} to ${timeText(TIMES[TIMES.length - 1])}, rightwards and upwards. 0`,
    element("i", { class: "heat" }), shortNumber(DATA.pairs.highest));
  byId("pairs").hidden = false;
}
