// Name the cell under the pointer or finger: a dense heatmap's labels are far from its cells.
for (const figure of document.querySelectorAll(".heatmap")) {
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

// A term in context.
const dialog = document.querySelector("dialog");
const quotes = JSON.parse(document.getElementById("quotes").textContent);
document.addEventListener("click", ({ target, clientX: x, clientY: y }) => {
  if (target === dialog) {
    const box = dialog.getBoundingClientRect();
    if (x < box.left || x > box.right || y < box.top || y > box.bottom) dialog.close();
  }
  const button = target.closest("[data-quote]");
  if (!button) return;
  const [where, count, lines] = quotes[button.dataset.quote];
  const found = `${count.toLocaleString("en")} ${count === 1 ? "match" : "matches"}${where && ` in ${where}`}`;
  dialog.querySelector("h2").textContent = button.textContent;
  dialog.querySelector("p").textContent = !count
    ? "This term does not stand in the texts as it is written here."
    : lines.length < count ? `${lines.length} of ${found}. The command “lexloom kwic” lists them all.` : `${found}.`;
  dialog.querySelector("ul").replaceChildren(...lines.map(([name, left, match, right]) =>
    make("li", {}, make("small", { dir: "auto" }, name), make("span", { dir: "auto" }, left, make("mark", {}, match), right))));
  dialog.showModal();
});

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
for (const holder of document.querySelectorAll(".table:not([data-name=steps])")) {
  const head = holder.querySelector("thead tr");
  const body = holder.querySelector("tbody");
  for (const heading of head.cells) {
    const isNumber = heading.matches(".count, .bar, .decimal");
    const onclick = () => {
      const now = heading.getAttribute("aria-sort");
      const descends = now ? now === "ascending" : isNumber;
      for (const other of head.cells) other.removeAttribute("aria-sort");
      heading.setAttribute("aria-sort", descends ? "descending" : "ascending");
      const keyed = [...body.rows].map((row) => [valueOf(row.cells[heading.cellIndex]), row]);
      keyed.sort(([a], [b]) => (descends ? -1 : 1) * (isNumber ? a - b : collator.compare(a, b)));
      body.append(...keyed.map(([, row]) => row));
    };
    heading.replaceChildren(make("button", { onclick, title: "Sort" }, heading.textContent));
  }
  const shown = () => [...body.rows].filter((row) => !row.hidden);
  const status = make("output", { className: "quiet" });
  const search = make("input", { type: "search", placeholder: "Search these rows", ariaLabel: "Search these rows" });
  search.oninput = () => {
    const wanted = search.value.trim().toLowerCase();
    for (const row of body.rows) row.hidden = ![...row.cells].map(valueOf).join("\n").toLowerCase().includes(wanted);
    status.textContent = wanted && `${shown().length} of ${body.rows.length}`;
  };
  const onclick = () => download(holder.dataset.name, [head, ...shown()]);
  holder.prepend(make("div", { className: "tools" }, search, status, make("button", { className: "action", onclick }, "Download CSV")));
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
  document.querySelectorAll(".cloud").forEach(layOutCloud);
  document.querySelectorAll(".plane").forEach(layOutLabels);
}
layOut();
addEventListener("resize", layOut);
matchMedia("print").addEventListener("change", layOut);

for (const map of document.querySelectorAll(".map")) {
  const keys = [...map.querySelectorAll("figcaption button")];
  map.querySelector(".plane").addEventListener("pointerover", ({ target: mark }) => {
    if (!mark.title) return;
    const kind = keys[mark.dataset.kind]?.textContent;
    map.querySelector("output").textContent = kind ? `${kind} · ${mark.title}` : mark.title;
  });
  for (const key of keys) {
    key.onclick = () => {
      const picks = key.getAttribute("aria-pressed") !== "true";
      for (const other of keys) other.setAttribute("aria-pressed", picks && other === key);
      for (const mark of map.querySelectorAll(".plane i")) mark.classList.toggle("faint", picks && mark.dataset.kind !== key.dataset.kind);
    };
  }
}
