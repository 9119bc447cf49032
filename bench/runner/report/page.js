// Sorts a table by the heading that was pressed. Rows with no value stay last in both directions.

function sortKey(row, heading) {
  const cell = row.cells[heading.cellIndex];
  if (cell.dataset.n) return Number(cell.dataset.n);
  return heading.matches(".number") ? null : cell.textContent;
}

function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const direction = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.cells) other.ariaSort = null;
  heading.ariaSort = direction > 0 ? "ascending" : "descending";

  const rows = [...body.rows].sort((...pair) => {
    const [a, b] = pair.map((row) => sortKey(row, heading));
    if (a === null || b === null) return (a === null) - (b === null);
    const order = typeof a === "number" ? a - b : a.localeCompare(b, "en", { numeric: true });
    return direction * order;
  });
  body.append(...rows);
}

for (const heading of document.querySelectorAll("th")) heading.onclick = () => sortBy(heading);
