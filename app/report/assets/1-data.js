/* The results, as app/report/page*.c pack them, and how their values are written. */
/* exported DATA, TIMES, EVENTS, byId, element, unpackColumns, unpackFrame, unpackMarks, unpackWords, NOUNS, NO_CLUSTER, nearestOf */
/* exported shortNumber, timeText, frameName, PALE, SLATE, numberColour */
"use strict";

const byId = (id) => document.getElementById(id);
const ALL = JSON.parse(byId("data").textContent);
const GROUP = /^#\d+$/.test(location.hash) && ALL.groups[location.hash.slice(1)] ? Number(location.hash.slice(1)) : ALL.lead;
const DATA = { run: ALL.run, timeName: ALL.timeName, mainCurves: ALL.mainCurves, moreCurves: ALL.moreCurves, ...ALL.groups[GROUP] };
const TIMES = DATA.curves.time;
const EVENTS = DATA.events.kind.map((_, row) => ({
  ...Object.fromEntries(Object.entries(DATA.events).map(([name, column]) => [name, column[row]])),
  scene: DATA.evidence[row],
  number: DATA.evidence[row].number,
}));

const NOUNS = ["cluster", "loop", "cavity"]; /* by dimension */

/* Children that are strings become text, never markup. */
function element(tag, attributes, ...children) {
  const drawn = ["svg", "g", "path", "rect", "circle", "image", "text", "title"].includes(tag);
  const node = drawn ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, value));
  node.append(...children);
  return node;
}

function unpackWords(base64) {
  const bytes = atob(base64);
  return Uint16Array.from({ length: bytes.length / 2 },
    (_, i) => bytes.charCodeAt(2 * i) * 256 + bytes.charCodeAt(2 * i + 1));
}

/* The words are rows, with a column for each range. */
function unpackColumns(base64, ranges) {
  const words = unpackWords(base64);
  return ranges.map(([low, high], k) =>
    Float64Array.from({ length: words.length / ranges.length }, (_, i) => low + (high - low) * words[i * ranges.length + k] / 65535));
}

/* In place of a cluster: a point that has none, and a place where an edge meets a face of the cell. */
const [NO_CLUSTER, NO_POINT] = [254, 255];

function unpackMarks(words) {
  return { shares: words.map((word) => Math.floor(word / 256) / 255), clusters: words.map((word) => word % 256) };
}

/* Edges are triples: a cycle and two places. `points` lists the places that are points. */
function unpackFrame(number) {
  const { points, edges, bars, field, cell } = DATA.frames[number];
  const positions = unpackColumns(points, [...DATA.axes.map((axis) => [axis.low, axis.high]), [0, 65535]]);
  const { shares, clusters } = unpackMarks(positions.pop());
  return {
    number,
    positions,
    points: [...clusters.keys()].filter((i) => clusters[i] !== NO_POINT),
    fieldShares: shares,
    highestField: field,
    clusters,
    cell,
    edges: unpackWords(edges),
    bars: bars.map(([birth, death, track, dim]) => ({ birth, death, track, dim })),
  };
}

function nearestOf(times, time) {
  return times.reduce((best, t, i) => (Math.abs(t - time) < Math.abs(times[best] - time) ? i : best), 0);
}

function shortNumber(value, digits = 3) {
  const rounded = Number(value.toPrecision(digits));
  return rounded !== 0 && Math.abs(rounded) < 1e-4 ? rounded.toExponential() : String(rounded);
}

function timeText(time, digits = 6) {
  if (!DATA.curves.date) {
    return shortNumber(time, Math.abs(time) < 1e5 ? Math.max(digits, Math.abs(time).toFixed(0).length) : 13);
  }
  return new Date(1000 * time).toISOString().replace(/(T00:00:00)?\.000Z|Z/, "").replace("T", " ");
}

function frameName(number) {
  return DATA.curves.date ? timeText(TIMES[number]) : `${DATA.timeName} = ${timeText(TIMES[number])}`;
}

const [PALE, SLATE] = ["#b9bec6", "#4a5563"];

/* Of a cluster or a state, as in the figures. */
function numberColour(number) {
  return ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#332288"][number] || "#8a8f98";
}
