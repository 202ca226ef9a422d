const all = (selector) => document.querySelectorAll(selector);

// Name the cell under the pointer or finger: a dense heatmap's labels are far from its cells.
for (const figure of all(".heatmap")) {
  const rows = figure.querySelector("tbody").rows;
  const nameOf = (row) => `\u2068${row.cells[0].textContent}\u2069`;
  figure.addEventListener("pointerover", ({ target: cell }) => {
    if (!cell.matches("tbody td:not(.self)")) return;
    const names = `${nameOf(cell.parentElement)} and ${nameOf(rows[cell.cellIndex - 1])}`;
    figure.querySelector("output").textContent = `${cell.title || cell.textContent}: ${names}`;
  });
}

// Users' text only ever goes in as text, never as markup.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// The texts behind a link. The box is a step in the history, so that Back closes it.
const dialog = document.querySelector("dialog");
const map = document.querySelector(".map .plane");
const evidence = JSON.parse(document.getElementById("evidence").textContent);

function pick(plane, test) {
  for (const mark of plane.querySelectorAll("button")) mark.classList.toggle("faint", !test(mark));
}

function smallMap(theme, title) {
  for (const key of all(".map [aria-pressed]")) key.ariaPressed = key.matches(".theme");
  document.querySelector(".map .theme").textContent = `Theme: ${title} ✕`;
  pick(map, (mark) => mark.matches(`[data-theme~="${theme}"]`));
  const marks = [...map.querySelectorAll("button")].map((mark) =>
    make("i", { className: mark.matches(".faint") ? "other faint" : "hue0", style: mark.style.cssText }));
  return make("figure", {}, make("div", { className: map.className }, ...marks), make("figcaption", { className: "quiet" }, "Its marks on the map"));
}

function show(link) {
  const [title, caption, theme, quotes] = evidence[link.dataset.link];
  const lines = quotes.map(([source, before, match, after]) => make("li", {},
    make("small", { dir: "auto" }, source),
    make("span", { dir: "auto" }, before, ...(match ? [make("mark", {}, match), after] : []))));
  dialog.querySelector("h2").textContent = title;
  dialog.lastChild.replaceChildren(make("p", { className: "quiet" }, caption), theme !== null && map ? smallMap(theme, title) : "", make("ul", {}, ...lines));
  dialog.showModal();
  dialog.lastChild.scrollTop = 0;
  history.pushState("quotes", "");
}

// A finger cannot hit a small mark, so a click on the map means the nearest one.
function nearestMark({ clientX, clientY }) {
  const distance = (mark) => {
    const { x, y, width, height } = mark.getBoundingClientRect();
    return Math.hypot(x + width / 2 - clientX, y + height / 2 - clientY);
  };
  const [[least, mark]] = [...map.querySelectorAll("button")].map((it) => [distance(it), it]).sort(([a], [b]) => a - b);
  return least < 24 ? mark : null;
}

addEventListener("click", (event) => {
  if (event.target === dialog) dialog.close();
  const link = event.target === map ? nearestMark(event) : event.target.closest("[data-link]");
  if (link) show(link);
});
addEventListener("popstate", () => dialog.close());
dialog.onclose = () => history.state === "quotes" && !dialog.open && history.back();

// A line chart reads out the period under the pointer.
const periods = JSON.parse(document.getElementById("periods").textContent);
for (const figure of all(".line")) {
  const [caption, chart, band] = figure.querySelectorAll("figcaption, svg, rect");
  const [peak, readings] = [caption.textContent, figure.dataset.readings.split(" ")];
  chart.onpointermove = chart.onpointerdown = ({ clientX }) => {
    const { x, width } = chart.getBoundingClientRect();
    const place = Math.min(Math.max(Math.floor(((clientX - x) / width) * periods.length), 0), periods.length - 1);
    caption.textContent = `${periods[place]}: ${readings[place] || "no documents"}`;
    band.setAttribute("x", (100 * place) / periods.length);
    band.setAttribute("width", 100 / periods.length);
  };
  chart.onmouseleave = () => {
    caption.textContent = peak;
    band.setAttribute("width", 0);
  };
}

// Tables: sort, search and download.
function valueOf(cell) {
  if ("value" in cell.dataset) return Number(cell.dataset.value);
  const parts = [...cell.querySelectorAll("bdi")];
  return parts.length || cell.matches("td") ? parts.map((part) => part.title || part.textContent).join(", ") : cell.textContent;
}

function csvCell(value) {
  if (typeof value === "number") return value;
  // A spreadsheet would run text that starts like a formula.
  return `"${value.replace(/^(?=\s*[=+\-@])/, "'").replaceAll('"', '""')}"`;
}

function download(name, rows) {
  const lines = rows.map((row) => [...row.cells].map((cell) => csvCell(valueOf(cell))).join(","));
  const file = new Blob([`\ufeff${lines.join("\r\n")}\r\n`], { type: "text/csv" });
  make("a", { href: URL.createObjectURL(file), download: `${name}.csv` }).click();
}

const collator = new Intl.Collator(undefined, { numeric: true });
// Names that are numbers, such as -1 and 0.25, go by their values.
const compare = (a, b) => (a !== "" && b !== "" && isFinite(a - b) ? a - b : collator.compare(a, b));
for (const holder of all(".table")) {
  const head = holder.querySelector("thead tr");
  const body = holder.querySelector("tbody");
  for (const heading of head.cells) {
    const onclick = () => {
      const descends = heading.ariaSort ? heading.ariaSort === "ascending" : heading.matches(".number");
      for (const other of head.cells) other.ariaSort = null;
      heading.ariaSort = descends ? "descending" : "ascending";
      const keyed = [...body.rows].map((row) => [valueOf(row.cells[heading.cellIndex]), row]);
      keyed.sort(([a], [b]) => (descends ? -1 : 1) * compare(a, b));
      body.append(...keyed.map(([, row]) => row));
    };
    heading.replaceChildren(make("button", { onclick, title: "Sort" }, heading.textContent));
  }
  const shown = () => [...body.rows].filter((row) => !row.hidden);
  const status = make("output", { className: "quiet" });
  const search = make("input", { type: "search", placeholder: "Search these rows", ariaLabel: "Search these rows" });
  search.oninput = () => {
    const wanted = search.value.trim().toLowerCase();
    const has = (cell) => `${cell.textContent}\n${valueOf(cell)}`.toLowerCase().includes(wanted);
    for (const row of body.rows) row.hidden = ![...row.cells].some(has);
    status.textContent = wanted && `${shown().length} of ${body.rows.length}`;
  };
  const onclick = () => download(holder.dataset.name, [head, ...shown()]);
  holder.prepend(make("div", { className: "tools" }, body.rows.length > 15 ? search : "", status, make("button", { className: "action", onclick }, "Download CSV")));
}

// The browser lays the cloud and the map's labels out, since only it knows the reader's fonts.
const overlaps = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

function layOutCloud(cloud) {
  const words = [...cloud.children].filter((word) => word.offsetWidth);
  const room = cloud.clientWidth;
  const stretch = Math.max(1, room / 330);
  const boxes = [];
  for (const { offsetWidth: width, offsetHeight: height } of words) {
    for (let turn = 0; ; turn += 0.1) {
      const angle = turn + boxes.length * 2.4;
      const x = room / 2 + Math.cos(angle) * turn * stretch - width / 2;
      const box = { x: Math.max(0, Math.min(x, room - width)), y: Math.sin(angle) * turn - height / 2, width, height };
      if (boxes.some((other) => overlaps(box, other))) continue;
      boxes.push(box);
      break;
    }
  }
  const top = Math.min(...boxes.map((box) => box.y));
  cloud.style.height = `${Math.max(...boxes.map((box) => box.y + box.height)) - top + 8}px`;
  words.forEach((word, place) =>
    Object.assign(word.style, { position: "absolute", left: `${boxes[place].x}px`, top: `${boxes[place].y - top}px` }));
}

function layOutLabels(plane) {
  const frame = plane.getBoundingClientRect();
  const boxes = [];
  for (const label of plane.querySelectorAll("bdi")) {
    label.style.transform = "";
    const { x, y, width, height } = label.getBoundingClientRect();
    const inside = Math.max(frame.left + 3, Math.min(x, frame.right - width - 3));
    const free = [0, 26].map((down) => ({ x: inside, y: y + down, width, height }))
      .find((box) => box.y > frame.top && box.y + height < frame.bottom && !boxes.some((other) => overlaps(box, other)));
    label.style.visibility = free ? "" : "hidden";
    if (!free) continue;
    boxes.push(free);
    label.style.transform = `translate(${free.x - x}px, ${free.y - y}px)`;
  }
}

function layOut() {
  all(".cloud").forEach(layOutCloud);
  all(".map .plane").forEach(layOutLabels);
}
layOut();
addEventListener("resize", layOut);
matchMedia("print").addEventListener("change", layOut);

for (const key of all(".map [aria-pressed]")) {
  key.onclick = () => {
    const picks = key.ariaPressed !== "true";
    for (const other of all(".map [aria-pressed]")) other.ariaPressed = picks && other === key;
    pick(map, (mark) => !picks || mark.dataset.kind === key.dataset.kind);
  };
}

// Each set of buttons is one stop of the Tab key, and the arrow keys move within it.
const MOVES = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };
for (const set of all("[data-arrows]")) {
  const stopAt = (stop) => set.querySelectorAll("button").forEach((it) => (it.tabIndex = it === stop ? 0 : -1));
  stopAt(set.querySelector("button"));
  // The key of a theme goes once it is clicked, and must not take the stop with it.
  set.querySelector(".theme")?.addEventListener("click", () => stopAt(set.querySelector("button")));
  set.onkeydown = (event) => {
    if (!MOVES[event.key] || event.altKey || event.metaKey) return;
    const buttons = [...set.querySelectorAll("button")].filter((it) => it.offsetParent);
    const next = buttons[buttons.indexOf(event.target) + MOVES[event.key]];
    if (!next) return;
    event.preventDefault();
    stopAt(next);
    next.focus();
  };
}
