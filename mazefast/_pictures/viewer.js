// Each frame paints only the cells in view, and at most about one a screen pixel, so its cost does not grow with the
// maze. A cell holds a shade, and the search plays by changing the colours of the shades, never the cells.
"use strict";

const WALL = 0, FLOOR = 1, NEAREST = 2, LEVELS = 4096; // shades
const LINE_ZOOM = 4; // pixels a cell from which the route is a line, and not cells of the raster
const OUTLINE_ZOOM = 8; // and from which hexagons have outlines
const MAX_ZOOM = 160, MARGIN = 20, PLAY_SECONDS = 6;

const element = (id) => document.getElementById(id);
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
const colourOf = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

const maze = JSON.parse(element("maze").textContent);
const { rows, cols, hexagonal, size: [tall, wide] } = maze; // neighbouring centres are 1 apart
const breaks = new Set(maze.breaks);
const canvas = element("view"), pen = canvas.getContext("2d");
const raster = document.createElement("canvas"), rasterPen = raster.getContext("2d");
const palette = Object.fromEntries(
  ["wall", "floor", "outline", "route", "start", "goal"].map((name) => [name, colourOf(name)]),
);

const view = { zoom: 1, left: 0, top: 0, fitted: true }; // cell (0, 0) is at (left, top), and `zoom` pixels wide
const playback = { share: 1, playing: false, clock: 0 };
const pointers = new Map();
let shades, distances, route, onRoute, lineRows, lineCols;
let backdrop = null, terrain = null, farthest = 0, hovered = null, image = null, frameWanted = false;

// ---- Reading the maze

async function inflate(base64) {
  const letters = atob(base64), bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

// Undoes `_packed` of viewer.py.
async function unpack(base64) {
  const bytes = await inflate(base64), count = bytes.length / 4, numbers = new Int32Array(count);
  for (let i = 0, sum = 0; i < count; i++) {
    const difference = bytes[i] | bytes[count + i] << 8 | bytes[2 * count + i] << 16 | bytes[3 * count + i] << 24;
    numbers[i] = sum = (sum + difference) | 0;
  }
  return numbers;
}

function spread(cells, reached) {
  for (let i = 0; i < reached.length; i++) farthest = Math.max(farthest, reached[i]);
  shades = Uint16Array.from(cells);
  distances = new reached.constructor(cells.length);
  for (let i = 0, next = 0; i < cells.length; i++) {
    if (cells[i] !== NEAREST) continue;
    distances[i] = reached[next++];
    shades[i] += Math.ceil(distances[i] / (farthest || 1) * (LEVELS - 1));
  }
}

async function load() {
  const cells = await inflate(maze.cells);
  const [bits, steps, points] = await Promise.all([maze.distances, maze.route, maze.line].map(unpack));
  const line = Float64Array.from(points, (place) => place / maze.lineGrain);
  [lineRows, lineCols] = [line.subarray(0, line.length / 2), line.subarray(line.length / 2)];
  if (maze.backdrop) await (backdrop = Object.assign(new Image(), { src: maze.backdrop })).decode();
  if (backdrop && hexagonal) terrain = pixelsOf(backdrop);
  spread(cells, maze.whole ? bits : new Float32Array(bits.buffer));
  route = steps;
  onRoute = new Uint8Array(cells.length);
  for (let i = 0; i < route.length; i++) onRoute[route[i]] = 1;
  element("playback").hidden = bits.length === 0;
  element("route-switch").hidden = route.length === 0;
  element("show-heat").checked = maze.heatShown;
  element("time").style.background = `linear-gradient(to right, ${maze.ramp})`;
}

// ---- Where cells lie. hexagons.py explains the layouts.

const RADIUS = 1 / Math.sqrt(3), PITCH = 1.5 * RADIUS, flatTops = hexagonal?.endsWith("q");
const evenShifted = Number(hexagonal?.startsWith("even"));
const shift = hexagonal === "axial" ? (line) => line / 2 : (line) => (line + evenShifted & 1) / 2;

// The number of the cell at a place in the picture, or -1.
function cellAt(y, x) {
  let row = Math.floor(y), col = Math.floor(x);
  if (hexagonal) {
    const depth = flatTops ? x : y, along = flatTops ? y : x;
    let line = Math.floor(depth / PITCH);
    const inLine = along - shift(line);
    if (depth - line * PITCH < RADIUS * Math.abs(inLine - Math.floor(inLine) - 0.5)) line--;
    const place = Math.floor(along - shift(line));
    row = flatTops ? place : line;
    col = flatTops ? line : place;
  }
  return row >= 0 && row < rows && col >= 0 && col < cols ? row * cols + col : -1;
}

const onCanvas = (y, x) => [view.left + x * view.zoom, view.top + y * view.zoom];
const linePoint = (i) => onCanvas(lineRows[i] + 0.5, lineCols[i] + 0.5);

function centre(row, col) {
  if (!hexagonal) return onCanvas(row + 0.5, col + 0.5);
  if (flatTops) return onCanvas(row + 0.5 + shift(col), col * PITCH + RADIUS);
  return onCanvas(row * PITCH + RADIUS, col + 0.5 + shift(row));
}

// ---- Painting

function pixelsOf(picture) {
  const copier = new OffscreenCanvas(picture.width, picture.height).getContext("2d");
  copier.drawImage(picture, 0, 0);
  return new Int32Array(copier.getImageData(0, 0, picture.width, picture.height).data.buffer);
}

function pixelOf(colour, opacity = 255) {
  const bytes = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  return new Int32Array(Uint8Array.of(...bytes, opacity).buffer)[0];
}

const ramp = Int32Array.from(maze.ramp, (colour) => pixelOf(colour, maze.heatOpacity));
const [wallPixel, floorPixel] = [palette.wall, palette.floor].map((colour) => maze.backdrop ? 0 : pixelOf(colour));
const mean = (a, b) => (a & b) + (((a ^ b) & 0xfefefefe) >>> 1) | 0; // of each byte of two pixels

function shadeColours() {
  const colours = new Int32Array(NEAREST + LEVELS).fill(floorPixel);
  colours[WALL] = wallPixel;
  const hottest = element("show-heat").checked ? Math.ceil(playback.share * (LEVELS - 1)) : -1;
  for (let level = 0; level <= hottest; level++) {
    colours[NEAREST + level] = ramp[Math.round(level / (LEVELS - 1) * (ramp.length - 1))];
  }
  return colours;
}

// The cells in view, as blocks of `stride` x `stride`. An even stride keeps a lattice from shimmering.
function blocksInView() {
  const stride = view.zoom >= 1 ? 1 : 2 * Math.ceil(0.5 / view.zoom);
  const span = (offset, length, cells) => {
    const first = clamp(Math.floor(-offset / view.zoom / stride), 0, Math.ceil(cells / stride) - 1) * stride;
    return [first, Math.max(1, Math.ceil((Math.min(cells, (length - offset) / view.zoom) - first) / stride))];
  };
  const [top, height] = span(view.top, canvas.clientHeight, tall);
  const [left, width] = span(view.left, canvas.clientWidth, wide);
  return { top, left, height, width, stride };
}

function fillCells(pixels, { top, left, height, width, stride }, colours, cells) {
  for (let y = 0; y < height; y++) {
    const row = top + y * stride, from = row * cols + left, to = y * image.width;
    if (stride === 1) {
      for (let x = 0; x < width; x++) pixels[to + x] = colours[cells[from + x]];
      continue;
    }
    const below = row + 1 < rows ? cols : 0;
    for (let x = 0; x < width; x++) {
      const at = from + x * stride, beside = left + x * stride + 1 < cols ? at + 1 : at;
      const upper = mean(colours[cells[at]], colours[cells[beside]]);
      pixels[to + x] = mean(upper, mean(colours[cells[at + below]], colours[cells[beside + below]]));
    }
  }
}

// Squares of `size` blocks on the cells of the route, over all but the `spared` colour.
function fillRoute(pixels, { top, left, height, width, stride }, steps, colour, size, spared = 0) {
  const line = image.width, reach = (size - 1) >> 1;
  // Far out, many cells fall in one block, and a sample of them leaves no gap.
  for (let i = 0; i < steps.length; i += stride) {
    const row = steps[i] / cols | 0, col = steps[i] - row * cols;
    if (row < top || col < left) continue;
    const y0 = ((row - top) / stride | 0) - reach, x0 = ((col - left) / stride | 0) - reach;
    const y1 = Math.min(y0 + size, height), x1 = Math.min(x0 + size, width);
    for (let y = Math.max(y0, 0); y < y1; y++) {
      for (let at = y * line + Math.max(x0, 0); at < y * line + x1; at++) if (pixels[at] !== spared) pixels[at] = colour;
    }
  }
}

function pixelsFor(height, width) {
  if (!image || image.width < width || image.height < height) {
    raster.width = Math.max(width, raster.width);
    raster.height = Math.max(height, raster.height);
    image = new ImageData(raster.width, raster.height);
  }
  return new Int32Array(image.data.buffer);
}

// Each pixel of the canvas looks up its own cell.
function drawHexagons() {
  const { clientHeight: height, clientWidth: width } = canvas, pixels = pixelsFor(height, width);
  const colours = shadeColours(), outline = pixelOf(palette.outline), above = new Int32Array(width).fill(-1);
  const outlined = view.zoom >= OUTLINE_ZOOM;
  for (let y = 0; y < height; y++) {
    for (let x = 0, before = -1; x < width; x++) {
      const at = cellAt((y + 0.5 - view.top) / view.zoom, (x + 0.5 - view.left) / view.zoom);
      const onEdge = outlined && x > 0 && y > 0 && (at !== before || at !== above[x]);
      pixels[y * image.width + x] = onEdge ? outline : at < 0 ? 0 : colours[shades[at]] || terrain[at];
      before = above[x] = at;
    }
  }
  rasterPen.putImageData(image, 0, 0, 0, 0, width, height);
  pen.drawImage(raster, 0, 0, width, height, 0, 0, width, height);
}

function drawSquares(blocks, withRoute) {
  const { top, left, height, width, stride } = blocks;
  const pixels = pixelsFor(height, width), size = stride * view.zoom, frame = clamp(view.zoom / 2, 2, 8);
  pen.fillStyle = palette.wall;
  pen.fillRect(view.left - frame, view.top - frame, cols * view.zoom + 2 * frame, rows * view.zoom + 2 * frame);
  fillCells(pixels, blocks, shadeColours(), shades);
  if (withRoute) {
    const red = pixelOf(palette.route), least = Math.ceil(1.75 / size);
    if (maze.broadLine) fillRoute(pixels, blocks, route, red, Math.ceil(maze.broadLine / stride) | 1, wallPixel);
    else if (least > 1) fillRoute(pixels, blocks, route, pixelOf("#ffffff"), least + 2);
    fillRoute(pixels, blocks, route, red, least);
  }
  rasterPen.putImageData(image, 0, 0, 0, 0, width, height);
  pen.imageSmoothingEnabled = view.zoom * devicePixelRatio < 3;
  if (backdrop) pen.drawImage(backdrop, view.left, view.top, cols * view.zoom, rows * view.zoom);
  const x = view.left + left * view.zoom, y = view.top + top * view.zoom;
  pen.drawImage(raster, 0, 0, width, height, x, y, width * size, height * size);
}

function drawRouteLine({ top, left, height, width, stride }) {
  const meets = (places, i, first, length) =>
    Math.max(places[i - 1], places[i]) >= first - 1 && Math.min(places[i - 1], places[i]) <= first + length * stride;
  pen.beginPath();
  for (let i = 1, drawing = false; i < lineRows.length; i++) {
    const seen = !breaks.has(i) && meets(lineRows, i, top, height) && meets(lineCols, i, left, width);
    if (seen && !drawing) pen.moveTo(...linePoint(i - 1));
    if (seen) pen.lineTo(...linePoint(i));
    drawing = seen;
  }
  // A thin line gets square joins, which are quicker, and a white edge that sets it off from the heat.
  const thin = view.zoom < 12;
  pen.lineJoin = thin ? "miter" : "round";
  pen.lineCap = "round";
  if (thin && element("show-heat").checked) {
    Object.assign(pen, { strokeStyle: "white", lineWidth: view.zoom + 1 }).stroke();
  }
  Object.assign(pen, { strokeStyle: palette.route, lineWidth: Math.max(3.5, 0.44 * view.zoom) }).stroke();
}

function drawMark(place, fill, rim, outline, size = Math.max(view.zoom, 18), rimWidth = size / 12) {
  pen.beginPath();
  outline(...place, 0.44 * size);
  pen.closePath();
  Object.assign(pen, { fillStyle: fill, strokeStyle: rim, lineWidth: rimWidth, lineJoin: "miter" });
  pen.fill();
  pen.stroke();
}

const disc = (x, y, radius) => pen.arc(x, y, radius, 0, 2 * Math.PI);
const diamond = (x, y, r) => [[x, y - r], [x + r, y], [x, y + r], [x - r, y]].forEach((at) => pen.lineTo(...at));

function draw() {
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, canvas.clientWidth, canvas.clientHeight);
  const blocks = blocksInView(), routeShown = element("show-route").checked && playback.share === 1;
  const asLine = hexagonal || view.zoom >= LINE_ZOOM, ring = Math.max(0.85 * view.zoom, 12);
  if (hexagonal) drawHexagons();
  else drawSquares(blocks, routeShown && !asLine);
  if (routeShown && asLine) drawRouteLine(blocks);
  for (const i of routeShown ? breaks : []) {
    for (const end of [i - 1, i]) drawMark(linePoint(end), "white", palette.route, disc, ring, ring / 4);
  }
  if (maze.start) drawMark(centre(...maze.start), palette.start, "white", disc);
  if (maze.goal) drawMark(centre(...maze.goal), palette.goal, palette.wall, diamond);
}

// ---- The read-outs

const number = (value) => value.toLocaleString("en", { maximumFractionDigits: maze.whole ? 0 : 2, useGrouping: false });

function describe(row, col) {
  const at = row * cols + col, is = (cell) => cell && cell[0] === row && cell[1] === col;
  const facts = [`row ${row}, col ${col}`];
  if (shades[at] === WALL) facts.push("wall");
  else if (shades[at] === FLOOR) facts.push(element("playback").hidden ? "open" : "unreached");
  else facts.push(`distance ${number(distances[at])}`);
  if (is(maze.start)) facts.push("start");
  else if (is(maze.goal)) facts.push("goal");
  else if (onRoute[at]) facts.push("on the route");
  return facts.join(" · ");
}

function showHovered() {
  const at = hovered ? cellAt((hovered.y - view.top) / view.zoom, (hovered.x - view.left) / view.zoom) : -1;
  element("readout").value = at < 0 ? "" : describe(Math.floor(at / cols), at % cols);
}

function showPlayback() {
  const reach = playback.share * farthest;
  element("time").value = playback.share;
  element("reach").value = number(maze.whole ? Math.floor(reach) : reach);
  element("play").textContent = playback.playing ? "Pause" : "Play";
}

function frame() {
  frameWanted = false;
  if (playback.playing) {
    const now = performance.now(), seconds = maze.whole ? clamp(farthest / 8, 1, PLAY_SECONDS) : PLAY_SECONDS;
    playback.share = Math.min(1, playback.share + (now - playback.clock) / 1000 / seconds);
    playback.clock = now;
    playback.playing = playback.share < 1;
    if (playback.playing) redraw();
  }
  draw();
  showPlayback();
  showHovered();
}

function redraw() {
  if (!frameWanted) requestAnimationFrame(frame);
  frameWanted = true;
}

// ---- Moving about

function fittingZoom() {
  const usable = (length) => Math.max(length - 2 * MARGIN, 1);
  const zoom = Math.min(usable(canvas.clientWidth) / wide, usable(canvas.clientHeight) / tall, MAX_ZOOM / 2);
  return zoom >= 3 ? Math.floor(zoom) : zoom; // whole pixels make all walls equally thick
}

function fit() {
  view.zoom = fittingZoom();
  view.left = Math.round((canvas.clientWidth - wide * view.zoom) / 2);
  view.top = Math.round((canvas.clientHeight - tall * view.zoom) / 2);
  view.fitted = true;
  redraw();
}

// Some of the maze always stays in the window.
function pan(right, down) {
  view.left = clamp(view.left + right, MARGIN - wide * view.zoom, canvas.clientWidth - MARGIN);
  view.top = clamp(view.top + down, MARGIN - tall * view.zoom, canvas.clientHeight - MARGIN);
  view.fitted = false;
  redraw();
}

function zoomBy(factor, { x, y } = { x: canvas.clientWidth / 2, y: canvas.clientHeight / 2 }) {
  const before = view.zoom;
  view.zoom = clamp(before * factor, fittingZoom() / 2, MAX_ZOOM);
  const growth = view.zoom / before - 1;
  pan((view.left - x) * growth, (view.top - y) * growth);
}

function resize() {
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
  if (view.fitted) fit();
  else pan(0, 0);
  draw();
}

function seek(share, playing) {
  Object.assign(playback, { share, playing, clock: performance.now() });
  element("show-heat").checked = true;
  redraw();
}

const playOrPause = () => seek(playback.share === 1 ? 0 : playback.share, !playback.playing);

function placeOf(event) {
  const box = canvas.getBoundingClientRect();
  return { x: event.clientX - box.left, y: event.clientY - box.top };
}

// One pointer drags, and two pinch.
function movePointer(event) {
  const before = pointers.get(event.pointerId), now = hovered = placeOf(event);
  if (before) {
    pointers.set(event.pointerId, now);
    const other = [...pointers.values()].find((place) => place !== now);
    const gap = (place) => Math.hypot(place.x - other.x, place.y - other.y) || 1;
    if (other) zoomBy(gap(now) / gap(before), other);
    else pan(now.x - before.x, now.y - before.y);
  }
  showHovered();
}

const KEYS = {
  "+": () => zoomBy(1.5),
  "=": () => zoomBy(1.5),
  "-": () => zoomBy(1 / 1.5),
  "0": fit,
  " ": () => element("playback").hidden || playOrPause(),
  ArrowLeft: () => pan(80, 0),
  ArrowRight: () => pan(-80, 0),
  ArrowUp: () => pan(0, 80),
  ArrowDown: () => pan(0, -80),
};

function pressKey(event) {
  const forControl = event.target.matches("input, button") && (event.key === " " || event.target.type === "range");
  if (forControl || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(KEYS, event.key)) return;
  event.preventDefault();
  KEYS[event.key]();
}

function listen() {
  canvas.onpointerdown = (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, hovered = placeOf(event));
    showHovered();
  };
  canvas.onpointermove = movePointer;
  canvas.onpointerup = canvas.onpointercancel = (event) => pointers.delete(event.pointerId);
  canvas.onmouseleave = () => {
    hovered = null;
    showHovered();
  };
  canvas.ondblclick = (event) => zoomBy(2, placeOf(event));
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    zoomBy(2 ** (-pixels / (event.ctrlKey ? 60 : 300)), placeOf(event));
  }, { passive: false });
  document.onkeydown = pressKey;
  element("play").onclick = playOrPause;
  element("time").oninput = (event) => seek(event.target.valueAsNumber, false);
  element("show-heat").onchange = element("show-route").onchange = redraw;
  element("zoom-in").onclick = KEYS["+"];
  element("zoom-out").onclick = KEYS["-"];
  element("fit").onclick = fit;
  new ResizeObserver(resize).observe(canvas);
}

load().then(() => {
  listen();
  resize();
  showPlayback();
  document.body.dataset.ready = "true";
});
