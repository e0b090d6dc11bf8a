/* The results, as app/report/page.c packs them, and how their values are written. */
/* exported DATA, TIMES, EVENTS, byId, element, unpackFrame, unpackWords, NOUNS, nearestFrame, shortNumber, timeText, trackColour */
"use strict";

const byId = (id) => document.getElementById(id);
const ALL = JSON.parse(byId("data").textContent);
const GROUP = /^#\d+$/.test(location.hash) && ALL.groups[location.hash.slice(1)] ? Number(location.hash.slice(1)) : ALL.lead;
const DATA = { run: ALL.run, timeName: ALL.timeName, mainCurves: ALL.mainCurves, moreCurves: ALL.moreCurves, ...ALL.groups[GROUP] };
const TIMES = DATA.curves.time;
const EVENTS = DATA.events.kind.map((_, row) =>
  Object.fromEntries(Object.entries(DATA.events).map(([name, column]) => [name, column[row]])));

const NOUNS = ["cluster", "loop", "cavity"]; /* by dimension */

/* Children that are strings become text, never markup. */
function element(tag, attributes, ...children) {
  const drawn = ["svg", "g", "path", "rect", "circle", "text", "title"].includes(tag);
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

/* Edges are triples: a cycle and two points. */
function unpackFrame(number) {
  const { points, edges, bars } = DATA.frames[number];
  const words = unpackWords(points);
  const width = DATA.axes.length + 1;
  const column = (k, low, high) =>
    Float64Array.from({ length: words.length / width }, (_, i) => low + (high - low) * words[i * width + k] / 65535);
  return {
    number,
    positions: DATA.axes.map((axis, k) => column(k, axis.low, axis.high)),
    field: column(width - 1, 0, DATA.highestField),
    edges: unpackWords(edges),
    bars: bars.map(([birth, death, track, dim]) => ({ birth, death, track, dim })),
  };
}

function nearestFrame(time) {
  return TIMES.reduce((best, t, i) => (Math.abs(t - time) < Math.abs(TIMES[best] - time) ? i : best), 0);
}

function shortNumber(value, digits = 3) {
  const rounded = Number(value.toPrecision(digits));
  return rounded !== 0 && Math.abs(rounded) < 1e-4 ? rounded.toExponential() : String(rounded);
}

function timeText(time) {
  if (!DATA.curves.date) {
    return shortNumber(time, Math.abs(time) < 1e5 ? 6 : 13);
  }
  return new Date(1000 * time).toISOString().replace(/(T00:00:00)?\.000Z|Z/, "").replace("T", " ");
}

/* The tracks with the most persistence in all get Okabe and Ito's colours, and the rest grey. */
const trackColour = (() => {
  const totals = new Map();
  DATA.frames.forEach((frame) => frame.bars.forEach(([birth, death, track]) =>
    totals.set(track, (totals.get(track) || 0) + (death - birth) ** 2)));
  const palette = ["#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"];
  const ranked = [...totals].sort((a, b) => b[1] - a[1]).slice(0, palette.length);
  const colours = new Map(ranked.map(([track], place) => [track, palette[place]]));
  return (track) => colours.get(track) || "#8a8f98";
})();
