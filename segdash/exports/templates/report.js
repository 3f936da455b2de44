const report = JSON.parse(document.getElementById("data").textContent);
const cuts = document.querySelectorAll("template.cut");
const slider = document.getElementById("cut");
const shown = document.getElementById("shown");

function draw(element, figure) {
  Plotly.newPlot(element, structuredClone(figure.data), structuredClone(figure.layout), report.config);
}

function show(position) {
  slider.value = position;
  slider.setAttribute("aria-valuetext", cuts[position].dataset.name);
  document.getElementById("cut-name").value = cuts[position].dataset.name;
  document.getElementById("reset").disabled = position === report.chosen;
  shown.querySelectorAll("[data-figure]").forEach((element) => Plotly.purge(element));
  shown.replaceChildren(cuts[position].content.cloneNode(true));
  for (const element of shown.querySelectorAll("[data-figure]")) {
    draw(element, report.figures[position][element.dataset.figure]);
  }
  shown.querySelector('[data-figure="tree"]')?.addEventListener("click", cutAtPointer);
}

function cutAtPointer(event) {
  const box = event.currentTarget.getBoundingClientRect();
  const height = (box.bottom - event.clientY) / box.height;
  const distances = report.heights.map((level) => (level === null ? Infinity : Math.abs(level - height)));
  show(distances.indexOf(Math.min(...distances)));
}

slider.addEventListener("input", () => show(Number(slider.value)));
document.getElementById("reset").addEventListener("click", () => show(report.chosen));
show(report.chosen);
if (report.stability) draw(document.getElementById("stability"), report.stability);
