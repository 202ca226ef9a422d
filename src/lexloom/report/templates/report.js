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
