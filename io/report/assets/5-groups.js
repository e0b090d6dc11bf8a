/* A grouped run: the choice of group, and heat maps across all of them. */
/* global ALL, GROUP, byId, element, extent, heat, shortNumber */
/* exported drawGroups */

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
