// Sorts a table by the heading that was pressed. Rows with no value stay last in both directions.

function sortKey(row, heading) {
  const cell = row.cells[heading.cellIndex];
  if (cell.dataset.n) return Number(cell.dataset.n);
  if (heading.matches(".number")) return null;
  return cell.textContent;
}

/** `direction` is 1 for ascending order, and -1 for descending. */
function compareKeys(a, b, direction) {
  if (a === null && b === null) return 0;
  if (a === null) return 1;
  if (b === null) return -1;
  if (typeof a === "number") return direction * (a - b);
  return direction * a.localeCompare(b, "en", { numeric: true });
}

function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const direction = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.cells) other.ariaSort = null;
  heading.ariaSort = direction > 0 ? "ascending" : "descending";

  const rows = [...body.rows];
  rows.sort((a, b) => compareKeys(sortKey(a, heading), sortKey(b, heading), direction));
  body.append(...rows);
}

for (const heading of document.querySelectorAll("th")) heading.onclick = () => sortBy(heading);
