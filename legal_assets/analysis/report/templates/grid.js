// Each review table as contracts by fields. grid.py gives a letter for each system's outcome in each cell.

const CONTRACTS_PER_PAGE = 25;
// Above so many marks in a row, the fields' names stand upright. So many fit on paper.
const MOST_WIDE = 20;
const MOST_PRINTED = 30;
const MOST_PRINTED_VALUES = 6;
const OUTCOMES = {
  r: ["right", "✓", "good"], a: ["rightly absent", "·", ""], w: ["wrong", "✗", "bad"],
  m: ["missed", "?", "doubt"], i: ["invented", "!", "bad"], " ": ["no answer", "–", ""],
};
const isError = (letter) => !"ra ".includes(letter);

function startGrid() {
  const grids = JSON.parse(byId("grid-data").textContent);
  const cells = new Map(items.filter((item) => item.cell).map((item) => [`${text(item.task)}\n${text(item.id)}`, item]));
  let gridPage = 0;

  function mark(tag, letter) {
    const [, sign, tone] = OUTCOMES[letter.toLowerCase()];
    return styled(tag, `cell ${tone} ${letter === letter.toLowerCase() ? "" : "misquoted"}`, sign);
  }

  function cellButton(grid, [start, contract], field, model, letter, withValue) {
    const [outcome] = OUTCOMES[letter.toLowerCase()];
    const own = cells.get(`${grid.task}\n${start}${field}`)?.answers.filter((answer) => text(answer.model) === model) ?? [];
    const answer = own.find((each) => (each.outcome ?? (each.official.score ? "right" : "wrong")) === outcome) ?? own[0];
    const button = mark("button", letter);
    const name = `${model}, ${field} in ${contract}: ${outcome}${button.matches(".misquoted") ? ", with a false quotation" : ""}`;
    Object.assign(button, { title: name, ariaLabel: name, tabIndex: -1 });
    if (withValue) {
      button.classList.add("valued");
      button.append(" ", answer && "rwi".includes(letter.toLowerCase()) ? shortened(said(answer), 60) : outcome);
    }
    button.addEventListener("click", () => {
      if (answer) openAnswer(answer);
      else byId("grid-count").textContent = `${name}. ${letter === " " ? "" : "Its texts are left out of this report."}`;
    });
    return button;
  }

  function table(grid, systems, rows, columns) {
    const letter = (letters, row, column) => letters[row * grid.fields.length + column];
    const withValues = systems.length === 1;
    const heading = (words) => Object.assign(element("th", words), { scope: "row" });
    const body = rows.map((row) =>
      element("tr", heading(grid.contracts[row][1]), ...columns.map((column) =>
        element("td", ...systems.map(([model, letters]) =>
          cellButton(grid, grid.contracts[row], grid.fields[column], model, letter(letters, row, column), withValues))))));
    const errors = (column) => systems.map(([, letters]) => grid.contracts.filter((_, row) => isError(letter(letters, row, column))).length);
    const node = styled(
      "table",
      !withValues && grid.fields.length * systems.length > MOST_WIDE ? "grid narrow" : "grid",
      element("thead", element("tr", heading("Contract"), ...columns.map((column) => element("th", element("span", grid.fields[column]))))),
      element("tbody", ...body),
      element("tfoot", element("tr", heading("Errors in all contracts"), ...columns.map((column) =>
        element("td", ...errors(column).map((count) => styled("span", "cell", count)))))),
    );
    return styled("div", "scroll", node);
  }

  function draw({ printing = false } = {}) {
    const grid = grids[byId("grid-task").selectedIndex];
    const systems = grid.systems.filter(([model]) => ["", model].includes(byId("grid-system").value));
    const width = grid.fields.length;
    const hasError = (row) => systems.some(([, letters]) => [...letters.slice(row * width, (row + 1) * width)].some(isError));
    const wanted = folded(byId("grid-search").value.trim());
    const rows = [...grid.contracts.keys()].filter((row) => folded(grid.contracts[row][1]).includes(wanted) && (!byId("grid-errors").checked || hasError(row)));
    const start = gridPage * CONTRACTS_PER_PAGE;
    const shown = rows.slice(start, start + CONTRACTS_PER_PAGE);
    const batch = !printing ? width : systems.length === 1 ? MOST_PRINTED_VALUES : Math.max(1, Math.floor(MOST_PRINTED / systems.length));
    const batches = Array.from({ length: Math.ceil(width / batch) }, (_, number) => [...grid.fields.keys()].slice(number * batch, (number + 1) * batch));
    byId("grid").replaceChildren(...batches.map((columns) => table(grid, systems, shown, columns)));
    byId("grid").querySelector("button")?.removeAttribute("tabindex");
    byId("grid-key").replaceChildren(
      ...[..."rawmi", ...(systems.some(([, letters]) => letters.includes(" ")) ? " " : "")].flatMap((letter) => [element("span", mark("span", letter), OUTCOMES[letter][0]), " "]),
      element("span", styled("span", "cell misquoted"), "false quotation"),
      element("br"),
      `${systems.length > 1 ? "In each cell, from the left" : "Shown"}: ${systems.map(([model]) => model).join(", ")}.`,
    );
    byId("grid-count").textContent = rows.length ? `${start + 1} to ${start + shown.length} of ${rows.length} contracts in ${grid.task}.` : "No contract matches.";
    byId("grid-previous").disabled = gridPage === 0;
    byId("grid-next").disabled = start + CONTRACTS_PER_PAGE >= rows.length;
  }

  function offerSystems() {
    const models = grids[byId("grid-task").selectedIndex].systems.map(([model]) => model);
    byId("grid-system").replaceChildren(new Option("all", ""), ...models.map((model) => new Option(model, model)));
  }

  function move(event) {
    const row = event.target.closest("tbody tr");
    const step = { ArrowLeft: [row, -1], ArrowRight: [row, 1], ArrowUp: [row?.previousSibling, 0], ArrowDown: [row?.nextSibling, 0] }[event.key];
    if (!row || !step) return;
    event.preventDefault();
    step[0]?.querySelectorAll("button")[[...row.querySelectorAll("button")].indexOf(event.target) + step[1]]?.focus();
  }

  offer("grid-task", grids.map((grid) => grid.task));
  byId("grid-task").parentElement.hidden = grids.length < 2;
  byId("grid-task").addEventListener("input", offerSystems);
  byId("grid-filters").addEventListener("input", () => ((gridPage = 0), draw()));
  byId("grid-previous").addEventListener("click", () => (gridPage--, draw()));
  byId("grid-next").addEventListener("click", () => (gridPage++, draw()));
  byId("grid").addEventListener("keydown", move);
  // The same nodes come back after printing, so that closing an answer returns the keyboard to its cell.
  let onScreen = [];
  addEventListener("beforeprint", () => ((onScreen = [...byId("grid").children]), draw({ printing: true })));
  addEventListener("afterprint", () => byId("grid").replaceChildren(...onScreen));
  offerSystems();
  draw();
}
