// Draws each chart when it comes into view, in the colours of the theme.
"use strict";

for (const element of document.querySelectorAll("[data-chart]")) {
  const draw = () => {
    const { data, layout } = structuredClone(report.charts[element.dataset.chart]);
    const axis = { automargin: true, fixedrange: true, zeroline: false, gridcolor: themed("line") };
    const colorscale = [[0, themed("well")], [1, themed("heat")]];
    const template = {
      data: { heatmap: [{ colorscale, textfont: { color: themed("ink") } }] },
      layout: {
        colorway: PALETTE.map(themed),
        font: { color: themed("ink"), family: getComputedStyle(element).fontFamily, size: 12 },
        paper_bgcolor: themed("card"),
        plot_bgcolor: themed("card"),
        margin: { l: 10, r: 15, t: 10, b: 10 },
        legend: { orientation: "h", yanchor: "bottom", y: 1, traceorder: "normal" },
        xaxis: axis,
        yaxis: { ...axis, ticklabelstandoff: 6 },
      },
    };
    const size = { width: element.clientWidth, height: element.clientHeight };
    Plotly.react(element, data, { ...layout, template, ...size }, { displayModeBar: false });
  };
  whenSeen(element, () => {
    const drawIfShown = () => element.clientWidth && draw();
    new ResizeObserver(drawIfShown).observe(element);
    document.addEventListener("theme", drawIfShown);
  });
}
