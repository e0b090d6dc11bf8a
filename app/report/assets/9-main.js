/* The page's state, and what changes it. */
/* global DATA, TIMES, leadingCurves, otherCurves, explanationOf, byId, element, unpackFrame, shortNumber, timeText */
/* global reworded, drawPairs, drawGroups, drawCurve, drawTracks, drawDiagram, drawCloud, writeHeader, writeKey, writeEvents, writeCommand */

const view = { axes: [0, 1, 2], yaw: 0, pitch: 0, zoomed: false, byField: false, lit: null };
let frame = null;
let frameListeners = []; /* each is called with the frame's number when that changes */
let player = null;

function redrawCloud() {
  drawCloud(byId("cloud"), frame, view);
}

function light(cycle) {
  view.lit = cycle;
  redrawCloud();
}

const FIELD_NOTE = DATA.run.settings.field === "geom" ? "Darker points have moved more against the others since the reference."
  : reworded("Darker points lie on loops whose entropy has changed more since the reference.");

function cloudNote() {
  const [shown, all] = [frame.field.length, DATA.curves.points[frame.number]];
  const cycles = DATA.curves.cycles[frame.number];
  return [
    shown < all ? `Thinned for display: ${shown} of ${all} points. The results use them all.` : `${all} points.`,
    frame.bars.length < cycles ? `The ${frame.bars.length} longest of ${cycles} bars are drawn.` : "",
    DATA.axes.length === 2 ? `Across: ${DATA.axes[0].name}. Up: ${DATA.axes[1].name}.` : "",
    view.byField ? FIELD_NOTE : "",
  ].join(" ");
}

function choose(number) {
  frame = unpackFrame(number);
  byId("slider").value = number;
  byId("now").textContent = [
    DATA.curves.date ? timeText(TIMES[number]) : `${DATA.timeName} = ${timeText(TIMES[number])}`,
    DATA.curves.observed[number] ? "" : " · reconstructed",
    DATA.curves.converged[number] ? "" : " · did not converge",
  ].join("");
  byId("cloud").style.borderStyle = DATA.curves.observed[number] ? "solid" : "dashed";
  byId("cloud-note").textContent = cloudNote();
  frameListeners.forEach((listener) => listener(number));
  drawDiagram(byId("diagram"), frame, view.zoomed, light);
  light(null);
}

function drawCurves(container, names) {
  const cards = names.filter((name) => DATA.curves[name]).map((name) => {
    const text = explanationOf(name);
    const explanation = text.startsWith("How many") ? text : reworded(text);
    const [value, plot] = [element("output", {}), element("div", {})];
    const card = element("div", {}, element("h3", {}, name, value), element("p", { class: "quiet" }, explanation), plot);
    return { name, value, plot, card };
  });
  container.replaceChildren(...cards.map(({ card }) => card));
  for (const { name, value, plot } of cards) {
    frameListeners.push(drawCurve(plot, name, choose), (number) => {
      value.textContent = shortNumber(DATA.curves[name][number]);
    });
  }
}

function layOut(number) {
  frameListeners = [drawTracks(byId("tracks"), choose)];
  drawCurves(byId("curves"), leadingCurves());
  drawCurves(byId("more-curves"), byId("more").open ? otherCurves() : []);
  choose(number);
}

function togglePlay() {
  const last = TIMES.length - 1;
  byId("play").textContent = player ? "Play" : "Pause";
  if (player) {
    player = clearInterval(player);
    return;
  }
  if (frame.number === last) {
    choose(0);
  }
  const delay = Math.min(Math.max(8000 / TIMES.length, 30), 600);
  player = setInterval(() => (frame.number < last ? choose(frame.number + 1) : togglePlay()), delay);
}

function offerAxes() {
  byId("axis-pickers").hidden = false;
  view.axes.forEach((chosen, place) => {
    const picker = byId(`axis-${place}`);
    picker.replaceChildren(...DATA.axes.map((axis) => element("option", {}, axis.name)));
    picker.selectedIndex = chosen;
    picker.onchange = () => {
      view.axes[place] = picker.selectedIndex;
      view.yaw = view.pitch = 0;
      redrawCloud();
    };
  });
  byId("cloud").classList.add("turnable");
  byId("cloud").onpointermove = (pointer) => {
    if (pointer.buttons) {
      view.yaw += pointer.movementX / 120;
      view.pitch += pointer.movementY / 120;
      redrawCloud();
    }
  };
}

byId("slider").max = TIMES.length - 1;
byId("slider").oninput = () => choose(Number(byId("slider").value));
byId("play").onclick = togglePlay;
byId("more").ontoggle = () => layOut(frame.number);
byId("zoom").onchange = byId("by-field").onchange = () => {
  view.zoomed = byId("zoom").checked;
  view.byField = byId("by-field").checked;
  choose(frame.number);
};
addEventListener("resize", () => layOut(frame.number));
if (DATA.axes.length > 2) {
  offerAxes();
}
if (DATA.name !== null) {
  drawGroups();
}
if (DATA.pairs) {
  drawPairs(choose);
}
writeKey();
writeEvents(choose);
writeCommand();
layOut(writeHeader());
