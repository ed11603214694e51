// Thumbnails, the facts of one image, and the images behind a confusion cell.
// An image goes by its row in the manifest.
"use strict";

const placesOf = (rows) => new Map(rows.map((row, place) => [row, place]));
const known = placesOf(report.images.row);
const sheetPlaces = { small: placesOf(report.sheets.small.rows), large: placesOf(report.sheets.large.rows) };
const fact = (name, row) => report.images[name][known.get(row)];

// Where a thumbnail lies in its sheet, and the shares of a square that the image's shape fills.
function tile(row, size) {
  const { columns, side } = report.sheets[size];
  const place = sheetPlaces[size].get(row);
  const [width, height] = [fact("width", row), fact("height", row)];
  return {
    file: `thumbnails/${size}/${Math.floor(place / columns ** 2)}.jpg`,
    column: place % columns,
    line: Math.floor(place / columns) % columns,
    wide: Math.max(0.1, Math.min(1, width / height)),
    high: Math.max(0.1, Math.min(1, height / width)),
    columns,
    side,
  };
}

function paint(element, row) {
  const { file, column, line, wide, high, columns, side } = tile(row, sheetPlaces.large.has(row) ? "large" : "small");
  const picture = make("span");
  // Half a pixel is cut off each edge, where scaling would blend in the next thumbnail.
  const span = (columns * side) / (side - 1);
  const at = (place) => `${(100 * (place * side + 0.5)) / (columns * side - side + 1)}%`;
  Object.assign(picture.style, {
    width: `${100 * wide}%`,
    height: `${100 * high}%`,
    backgroundImage: `url(${file})`,
    backgroundSize: `${100 * span}% ${100 * span}%`,
    backgroundPosition: `${at(column)} ${at(line)}`,
  });
  element.title = fact("path", row);
  element.replaceChildren(picture);
  return element;
}

function thumb(row) {
  const button = make("button", { type: "button", className: "thumb" });
  button.dataset.row = row;
  return paint(button, row);
}

function neighboursOf(row) {
  const { rows } = report.sheets.small;
  return report.map?.neighbours[sheetPlaces.small.get(row)]?.map((place) => rows[place]) ?? [];
}

function describe(row) {
  const facts = {
    File: fact("path", row),
    Class: report.classes[fact("label", row)],
    Suggested: report.classes[fact("suggested", row)],
    Predicted: report.classes[fact("predicted", row)],
    Group: fact("group", row) + 1 || undefined,
    Split: report.classes.length ? report.splits[fact("split", row)] : undefined,
    Size: `${fact("width", row)} × ${fact("height", row)} px`,
    Finding: report.problems[fact("problem", row)],
  };
  const lines = Object.entries(facts).filter(([, value]) => value !== undefined);
  const parts = [
    paint(make("div", { className: "thumb" }), row),
    make("dl", {}, ...lines.flatMap(([name, value]) => [make("dt", {}, name), make("dd", {}, value)])),
  ];
  const neighbours = neighboursOf(row).map(thumb);
  if (!neighbours.length) return parts;
  return [...parts, make("h3", {}, "Nearest images"), make("div", { className: "strip" }, ...neighbours)];
}

{
  const viewer = document.getElementById("viewer");
  viewer.onclick = ({ target, offsetX, offsetY }) => {
    const inside = offsetX >= 0 && offsetY >= 0 && offsetX < viewer.offsetWidth && offsetY < viewer.offsetHeight;
    if (target === viewer && !inside) viewer.close();
  };
  const locate = (row) => document.dispatchEvent(new CustomEvent("locate", { detail: row }));

  document.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-row]");
    if (!button) return;
    const row = Number(button.dataset.row);
    if (button.closest(".map")) return locate(row);
    const onMap = make("button", { onclick: () => (viewer.close(), locate(row)) }, "Show on the map");
    viewer.querySelector(".details").replaceChildren(...describe(row), sheetPlaces.small.has(row) ? onMap : "");
    if (!viewer.open) viewer.showModal();
    viewer.querySelector("button").focus();
  });

  for (const gallery of document.querySelectorAll(".gallery")) {
    whenSeen(gallery, () => gallery.querySelectorAll(".thumb").forEach((e) => paint(e, Number(e.dataset.row))));
  }

  for (const confusion of document.querySelectorAll(".confusion")) {
    const cells = confusion.querySelectorAll("[data-rows]");
    const choose = (cell) => {
      press(cells, cell);
      confusion.querySelector("[aria-live]").textContent = cell.ariaLabel;
      confusion.querySelector(".strip").replaceChildren(...cell.dataset.rows.split(" ").map(Number).map(thumb));
    };
    for (const cell of cells) cell.onclick = () => choose(cell);
    whenSeen(confusion, () => {
      if (!confusion.querySelector(".thumb")) choose(confusion.querySelector(".choices button") ?? cells[0]);
    });
  }
}
