// Draws the map: a dot for every image, and a thumbnail wherever there is room for one.
"use strict";

class MapView {
  static MOST_ZOOM = 400;
  static MARGIN = 30;

  // The middle of the view, from 0 to 1.
  x = 0.5;
  y = 0.5;
  zoom = 1;
  pictures = true;
  selected = -1;
  #colours = [];
  #order = [];
  #lit = null;
  #layouts = new Map();
  #sheets = new Map();
  #drawn = [];
  #frame = 0;

  constructor(canvas) {
    this.canvas = canvas;
    this.rows = report.sheets.small.rows;
    new ResizeObserver(() => this.#forget()).observe(canvas);
  }

  get scale() {
    return this.zoom * Math.max(1, Math.min(this.canvas.clientWidth, this.canvas.clientHeight) - 2 * MapView.MARGIN);
  }

  // `colours` names a colour for each image. `lit` marks those that stand out, if any do.
  style(colours, lit) {
    [this.#colours, this.#lit] = [colours, lit];
    const plain = (place) => Number(colours[place] === "none");
    this.#order = report.map.priority.filter((place) => !lit || lit[place]).sort((a, b) => plain(a) - plain(b));
    this.#forget();
  }

  // Zooms about a point of the canvas, given from its middle, and then moves by some pixels.
  move({ factor = 1, about = [0, 0], by = [0, 0] }) {
    const before = this.scale;
    this.zoom = Math.min(MapView.MOST_ZOOM, Math.max(1, this.zoom * factor));
    const shifted = (at, axis) => at + about[axis] / before - (about[axis] + by[axis]) / this.scale;
    [this.x, this.y] = [this.x, this.y].map((at, axis) => Math.min(1, Math.max(0, shifted(at, axis))));
    this.redraw();
  }

  // The image at a point from the canvas's middle: a thumbnail, or else the nearest dot in reach.
  pick([across, down], reach) {
    const [xs, ys] = this.#projected();
    const [x, y] = [across + this.canvas.clientWidth / 2, down + this.canvas.clientHeight / 2];
    const distance = (place) => Math.max(Math.abs(xs[place] - x), Math.abs(ys[place] - y));
    const covering = this.#drawn.findLast((place) => distance(place) <= this.#side / 2);
    if (covering !== undefined) return covering;
    const nearest = this.#order.reduce((best, place) => (distance(place) < distance(best) ? place : best), this.#order[0]);
    return distance(nearest) <= reach ? nearest : -1;
  }

  redraw() {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      this.#draw();
    });
  }

  #forget() {
    this.#layouts.clear();
    this.redraw();
  }

  get #side() {
    const roomy = this.rows.length < 300 ? 16 : 0;
    return Math.min(1.5 * report.sheets.small.side, 96, 32 + roomy + 9 * Math.log2(this.zoom));
  }

  #projected() {
    const { scale, canvas } = this;
    const along = (values, middle, extent) => Float32Array.from(values).map((at) => (at - middle) * scale + extent / 2);
    return [along(report.map.x, this.x, canvas.clientWidth), along(report.map.y, this.y, canvas.clientHeight)];
  }

  // The images whose thumbnails fit side by side. They change only in steps of zoom, never by a pan.
  #spaced() {
    const level = Math.floor(2 * Math.log2(this.scale / this.#side));
    if (this.zoom > MapView.MOST_ZOOM / 2) return this.#order;
    if (!this.#layouts.has(level)) {
      const cells = 2 ** (level / 2) / 1.08;
      const { x, y } = report.map;
      const taken = new Map();
      const around = [-1, 0, 1].flatMap((line) => [-1, 0, 1].map((column) => line * 2 ** 15 + column));
      const fits = (place) => {
        const key = Math.floor(y[place] * cells) * 2 ** 15 + Math.floor(x[place] * cells);
        const overlaps = (other) => Math.max(Math.abs(x[other] - x[place]), Math.abs(y[other] - y[place])) * cells < 1;
        return !taken.has(key) && !around.some((step) => overlaps(taken.get(key + step))) && taken.set(key, place);
      };
      this.#layouts.set(level, this.#order.filter(fits));
    }
    return this.#layouts.get(level);
  }

  #sheet(file) {
    if (!this.#sheets.has(file)) {
      this.#sheets.set(file, null);
      const image = make("img", { src: file });
      // A bitmap stays decoded, where the browser would decode an image again and again.
      image.onload = async () => {
        this.#sheets.set(file, await createImageBitmap(image));
        this.redraw();
      };
    }
    return this.#sheets.get(file);
  }

  #draw() {
    const { canvas, selected } = this;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    const [xs, ys] = this.#projected();
    const side = this.#side;
    const seen = (place) => xs[place] > -side && ys[place] > -side && xs[place] < width + side && ys[place] < height + side;
    const inks = new Map([...new Set([...this.#colours, "none", "ink"])].map((name) => [name, themed(name)]));

    const dot = Math.min(8, Math.max(2, 300 / Math.sqrt(this.rows.length)) * this.zoom ** 0.3);
    const dots = (places, ink) => {
      pen.fillStyle = ink;
      for (const place of places) pen.fillRect(xs[place] - dot / 2, ys[place] - dot / 2, dot, dot);
    };
    pen.globalAlpha = 0.35;
    if (this.#lit) dots(report.map.priority.filter((place) => !this.#lit[place] && seen(place)), inks.get("none"));
    pen.globalAlpha = 1;
    const byColour = Map.groupBy(this.#order.filter(seen).reverse(), (place) => this.#colours[place]);
    for (const [name, places] of byColour) dots(places, inks.get(name));

    const picture = (place, ink) => {
      const found = tile(this.rows[place], "small");
      const sheet = this.#sheet(found.file);
      if (!sheet) return;
      const [w, h] = [found.wide * (side - 4), found.high * (side - 4)];
      const [left, top] = [xs[place] - w / 2, ys[place] - h / 2];
      pen.fillStyle = ink;
      pen.fillRect(left - 2, top - 2, w + 4, h + 4);
      const inner = found.side - 1;
      pen.drawImage(sheet, found.column * found.side + 0.5, found.line * found.side + 0.5, inner, inner, left, top, w, h);
    };
    this.#drawn = this.pictures ? this.#spaced().filter(seen) : [];
    for (const place of this.#drawn) picture(place, inks.get(this.#colours[place]));

    pen.strokeStyle = inks.get("ink");
    pen.lineWidth = 1.5;
    if (selected >= 0) {
      const neighbours = report.map.neighbours[selected];
      for (const place of neighbours) {
        pen.moveTo(xs[selected], ys[selected]);
        pen.lineTo(xs[place], ys[place]);
      }
      pen.stroke();
      this.#drawn.push(...neighbours, selected);
      for (const place of [...neighbours, selected]) picture(place, inks.get("ink"));
      pen.strokeRect(xs[selected] - side / 2 - 3, ys[selected] - side / 2 - 3, side + 6, side + 6);
    }
    if (canvas.matches(":focus-visible")) pen.strokeRect(width / 2 - 5, height / 2 - 5, 10, 10);
  }
}
