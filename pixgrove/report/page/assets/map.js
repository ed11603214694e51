// The map's controls: pointer, keys, colours, search and the chosen image.
"use strict";

if (report.map) {
  const LISTED_MATCHES = 12;
  const REACH = 14;
  const canvas = document.querySelector(".map canvas");
  const part = (name) => document.getElementById(`map-${name}`);
  const view = new MapView(canvas);
  const { rows } = view;
  const ways = colourings();
  const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  let words, categories, colours, only;

  const restyle = () => {
    const wanted = folded(part("search").value).split(/\s+/).filter(Boolean);
    if (wanted.length) words ??= rows.map((row) => folded(`${fact("path", row)} ${report.classes[fact("label", row)] ?? ""}`));
    const matches = (_, place) => (only ?? categories[place]) === categories[place] && wanted.every((word) => words[place].includes(word));
    const lit = wanted.length || only !== undefined ? rows.map(matches) : null;
    const found = lit ? rows.filter((_, place) => lit[place]) : rows;
    const all = count(rows.length, "image", "images");
    part("status").textContent = lit ? `${found.length.toLocaleString("en")} of ${all} match.` : `${all}. Choose one to see its neighbours.`;
    part("found").replaceChildren(...(wanted.length ? found.slice(0, LISTED_MATCHES).map(thumb) : []));
    view.style(colours, lit);
  };

  const recolour = () => {
    const way = ways.get(part("colour").value)();
    const colourOf = (category) => (category < 0 ? "none" : (way.colours ?? PALETTE)[category % PALETTE.length]);
    categories = rows.map(way.of);
    colours = categories.map(colourOf);
    only = undefined;
    const sizes = [...Map.groupBy(categories, (category) => category)].sort(([a], [b]) => (a < 0) - (b < 0) || a - b);
    const buttons = sizes.map(([category, { length }]) => {
      const title = way.names[category] ?? way.rest;
      const button = make("button", { type: "button", title }, make("span", {}, title), make("small", {}, length.toLocaleString("en")));
      button.style.setProperty("--colour", `var(--${colourOf(category)})`);
      button.onclick = () => {
        only = only === category ? undefined : category;
        press(buttons, only === undefined ? null : button);
        restyle();
      };
      return button;
    });
    press(buttons, null);
    part("legend").replaceChildren(...buttons);
    restyle();
  };

  const select = (place) => {
    view.selected = place;
    const clear = make("button", { onclick: () => (select(-1), canvas.focus()) }, "Clear");
    part("details").replaceChildren(...(place < 0 ? [] : [...describe(rows[place]), clear]));
    canvas.nextElementSibling.scrollTop = 0;
    view.redraw();
  };

  const reset = () => Object.assign(view, { x: 0.5, y: 0.5, zoom: 1 }).redraw();

  const fromMiddle = ({ clientX, clientY }) => {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    return [clientX - left - width / 2, clientY - top - height / 2];
  };

  const fingers = new Map();
  let travelled = 0;
  const grip = () => {
    const [[x1, y1], [x2, y2] = [x1, y1]] = fingers.values();
    return { at: [(x1 + x2) / 2, (y1 + y2) / 2], apart: Math.hypot(x1 - x2, y1 - y2) || 1 };
  };
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    travelled = fingers.size ? Infinity : 0;
    fingers.set(event.pointerId, fromMiddle(event));
  };
  canvas.onpointermove = (event) => {
    if (!fingers.has(event.pointerId)) return;
    const before = grip();
    fingers.set(event.pointerId, fromMiddle(event));
    const after = grip();
    const by = after.at.map((at, axis) => at - before.at[axis]);
    travelled += Math.hypot(...by);
    view.move({ factor: after.apart / before.apart, about: before.at, by });
  };
  canvas.onpointerup = canvas.onpointercancel = ({ pointerId }) => fingers.delete(pointerId);
  canvas.onclick = (event) => travelled < 6 && select(view.pick(fromMiddle(event), REACH));
  canvas.addEventListener("wheel", (event) => {
    if (view.zoom === 1 && event.deltaY > 0) return; // the page scrolls on
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 4 : 1);
    view.move({ factor: 2 ** (-pixels / 250), about: fromMiddle(event) });
  }, { passive: false });

  const pan = (...by) => () => view.move({ by });
  const zoom = (factor) => () => view.move({ factor });
  const keys = new Map(Object.entries({
    ArrowLeft: pan(40, 0), ArrowRight: pan(-40, 0), ArrowUp: pan(0, 40), ArrowDown: pan(0, -40),
    "+": zoom(1.5), "=": zoom(1.5), "-": zoom(1 / 1.5), 0: reset,
    Enter: () => select(view.pick([0, 0], Infinity)), Escape: () => select(-1),
  }));
  canvas.onkeydown = (event) => {
    if (!keys.has(event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys.get(event.key)();
  };
  canvas.onfocus = canvas.onblur = () => view.redraw();
  for (const button of document.querySelectorAll("[data-zoom]")) button.onclick = zoom(Number(button.dataset.zoom));
  part("reset").onclick = reset;
  part("pictures").onchange = ({ target }) => Object.assign(view, { pictures: target.checked }).redraw();
  part("search").oninput = () => (select(-1), restyle());
  part("colour").onchange = recolour;
  part("colour").append(...[...ways.keys()].map((name) => make("option", {}, name)));

  document.addEventListener("theme", () => view.redraw());
  document.addEventListener("cut", recolour);
  document.addEventListener("locate", ({ detail: row }) => {
    const place = sheetPlaces.small.get(row);
    const zoomed = Math.max(view.zoom, Math.sqrt(rows.length) / 8);
    Object.assign(view, { x: report.map.x[place], y: report.map.y[place], zoom: zoomed });
    select(place);
    canvas.focus();
  });
  recolour();
}
