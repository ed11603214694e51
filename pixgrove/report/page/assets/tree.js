// Trees that are drawn down to a cut: each line is one branch, with pictures from its leaves.
"use strict";

const FIRST_CUT = 10;
const LINE_PICTURES = 8;

// The branches that are left at a cut, each a run of leaves, and the merges that join them.
function cutTree({ names, merges }, branches) {
  const spans = names.map((_, leaf) => [leaf, leaf + 1]);
  for (const [left, right] of merges) {
    spans.push([Math.min(spans[left][0], spans[right][0]), Math.max(spans[left][1], spans[right][1])]);
  }
  const firstAbove = spans.length - branches + 1;
  const above = merges.slice(merges.length - branches + 1);
  const nodes = above.length ? above.flatMap(([left, right]) => [left, right]) : [spans.length - 1];
  const lines = nodes.filter((node) => node < firstAbove).sort((a, b) => spans[a][0] - spans[b][0]);
  const leaves = lines.map((node) => Array.from({ length: spans[node][1] - spans[node][0] }, (_, i) => spans[node][0] + i));
  return { lines, leaves, above, firstAbove };
}

function branchName({ key, names, sizes, subjects }, leaves) {
  if (leaves.length === 1) return names[leaves[0]];
  const largestFirst = [...leaves].sort((a, b) => sizes[b] - sizes[a]).map((leaf) => subjects[leaf]);
  const listed = [...new Set(largestFirst)].filter(Boolean).slice(0, 40).join(", ");
  return key === "groups" ? `Groups ${leaves[0] + 1} to ${leaves.at(-1) + 1}${listed && ": "}${listed}` : listed;
}

{
  const pictures = (tree, leaves) => {
    const spread = Array.from({ length: Math.min(leaves.length, LINE_PICTURES) }, (_, place) => {
      return leaves[Math.floor((place * leaves.length) / Math.min(leaves.length, LINE_PICTURES))];
    });
    const inTurn = Array.from({ length: LINE_PICTURES }, (_, turn) => spread.map((leaf) => tree.typical[leaf][turn]));
    return inTurn.flat().filter((row) => row !== undefined).slice(0, LINE_PICTURES);
  };

  const line = (tree, leaves, place) => {
    const images = count(leaves.reduce((sum, leaf) => sum + tree.sizes[leaf], 0), "image", "images");
    const name = branchName(tree, leaves);
    const size = leaves.length > 1 ? `${leaves.length} ${tree.noun}, ${images}` : images;
    const strip = make("div", { className: "strip" });
    const item = make("li", {}, make("p", { title: name }, make("span", {}, name), make("small", {}, size)), strip);
    item.style.setProperty("--colour", `var(--${PALETTE[place % PALETTE.length]})`);
    const fill = () => strip.append(...pictures(tree, leaves).map(thumb));
    if (place < 20) fill();
    else whenSeen(item, fill);
    return item;
  };

  const branchesPath = ({ lines, above, firstAbove }) => {
    const top = above.at(-1)?.[2] || 1;
    const bottom = 0.85 * (above[0]?.[2] ?? 0);
    const points = new Map(lines.map((node, place) => [node, [100, place + 0.5]]));
    const steps = above.map(([left, right, height], place) => {
      const [[x1, y1], [x2, y2]] = [points.get(left), points.get(right)];
      const x = 2 + (92 * (top - height)) / (top - bottom);
      points.set(firstAbove + place, [x, (y1 + y2) / 2]);
      return `M${x1} ${y1}H${x}V${y2}H${x2}`;
    });
    return steps.join("");
  };

  for (const tree of report.trees) {
    const element = document.querySelector(`[data-tree="${tree.key}"]`);
    const [slider, svg] = [element.querySelector("input"), element.querySelector("svg")];
    const path = svg.appendChild(document.createElementNS(svg.namespaceURI, "path"));
    svg.setAttribute("preserveAspectRatio", "none");
    const show = () => {
      const cut = cutTree(tree, (tree.branches = slider.valueAsNumber));
      element.querySelector("output").value = `${count(tree.branches, "branch", "branches")} of ${tree.names.length} ${tree.noun}`;
      element.querySelector("ol").replaceChildren(...cut.leaves.map((leaves, place) => line(tree, leaves, place)));
      svg.style.setProperty("--lines", tree.branches);
      svg.setAttribute("viewBox", `0 0 100 ${tree.branches}`);
      path.setAttribute("d", branchesPath(cut));
    };
    slider.value = tree.branches = tree.names.length > 2 * FIRST_CUT ? FIRST_CUT : tree.names.length;
    slider.oninput = show;
    slider.onchange = () => document.dispatchEvent(new Event("cut"));
    element.querySelector(".all").onclick = () => {
      slider.value = slider.max;
      slider.oninput();
      slider.onchange();
    };
    whenSeen(element, show);
  }
}
