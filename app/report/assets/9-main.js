/* The page's state, and what changes it. */
/* global DATA, TIMES, EVENTS, leadingCurves, otherCurves, explanationOf, byId, element, frameName, unpackFrame, shortNumber */
/* global reworded, drawPairs, drawGroups, drawCurve, drawTracks, drawDiagram, drawCloud, drawEvidence, drawSignal, drawStates, drawWarning */
/* global offerEvents, offerGroups, writeHeader, writeKey, writeEvents, writeCommand */

const view = { axes: [0, 1, 2], yaw: 0, pitch: 0, zoomed: false, colouring: "plain", lit: null };
const page = { event: EVENTS[0], choose, chooseEvent }; /* what the charts show, and may change */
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

const COLOURING_NOTES = {
  cluster: "Each frame numbers its clusters by size, and strays are pale.",
  field: DATA.run.settings.field === "geom" ? "Darker points have moved more against the others since the reference."
    : reworded("Darker points lie on loops whose entropy differs more from the reference's, those of noise too. This does not locate a change."),
};

function cellNote({ repeats }) {
  const open = DATA.axes.filter((_, k) => repeats[k] === 0).map((axis) => axis.name);
  return reworded(`Points and loops are wrapped into the cell${open.length ? `, which is open along ${open.join(" and ")}` : ""}.`);
}

function cloudNote() {
  const [shown, all] = [frame.points.length, DATA.curves.points[frame.number]];
  const cycles = DATA.curves.cycles[frame.number];
  return [
    shown < all ? `Thinned for display: ${shown} of ${all} points. The results use them all.` : `${all} points.`,
    frame.bars.length < cycles ? `The diagram has ${frame.bars.length} of the ${cycles} bars.` : "",
    DATA.axes.length === 2 ? `Across: ${DATA.axes[0].name}. Up: ${DATA.axes[1].name}.` : "",
    frame.cell ? cellNote(frame.cell) : "",
    COLOURING_NOTES[view.colouring] || "",
  ].join(" ");
}

function choose(number) {
  frame = unpackFrame(number);
  byId("slider").value = number;
  byId("now").textContent = [
    frameName(number),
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
    const [value, plot] = [element("output", {}), element("div", {})];
    const card = element("div", {}, element("h3", {}, name, value), element("p", { class: "quiet" }, explanationOf(name)), plot);
    return { name, value, plot, card };
  });
  container.replaceChildren(...cards.map(({ card }) => card));
  for (const { name, value, plot } of cards) {
    frameListeners.push(drawCurve(plot, name, page), (number) => {
      value.textContent = shortNumber(DATA.curves[name][number]);
    });
  }
}

function layOut(number) {
  frameListeners = [...drawEvidence(page), ...drawSignal(page), ...drawStates(page), drawTracks(page), drawWarning(page)];
  if (DATA.pairs) {
    frameListeners.push(drawPairs(page));
  }
  drawCurves(byId("curves"), leadingCurves());
  drawCurves(byId("more-curves"), byId("more").open ? otherCurves() : []);
  choose(number);
}

/* Of its two frames, that which has more of what changed. */
function frameOf(event) {
  return event.scene.sides[event.after > event.before ? 1 : 0].frame;
}

function chooseEvent(event) {
  page.event = event;
  layOut(frameOf(event));
}

function drawAll(number) {
  if (DATA.name !== null) {
    drawGroups();
  }
  layOut(number);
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
byId("zoom").onchange = byId("colouring").onchange = () => {
  view.zoomed = byId("zoom").checked;
  view.colouring = byId("colouring").value;
  choose(frame.number);
};
addEventListener("resize", () => drawAll(frame.number));
byId("by-cluster").hidden = !DATA.hasClusters;
if (DATA.axes.length > 2) {
  offerAxes();
}
if (DATA.name !== null) {
  offerGroups();
}
offerEvents(page);
writeHeader();
writeKey();
writeEvents(page);
writeCommand();
drawAll(page.event ? frameOf(page.event) : 0);
