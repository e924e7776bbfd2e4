// One answer in full. Opening it is a step in the browser's history, so that Back closes it.

let opened = null;

function openingRow(answer, cells) {
  const row = element("tr", ...cells.map((cell) => element("td", ...[cell].flat())));
  row.tabIndex = 0;
  row.addEventListener("click", () => openAnswer(answer));
  row.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    openAnswer(answer);
  });
  return row;
}

const stretch = ([words, className, title]) =>
  className ? Object.assign(styled("mark", className, text(words)), { title: text(title) }) : text(words);
const box = (...content) => Object.assign(element("pre", ...content), { tabIndex: 0 });
const section = (title, ...content) => [element("h4", title), box(...content)];

function block(heading, lines) {
  const parts = lines.flatMap(([tone, label, caption, stretches]) => [
    ...(text(label) || text(caption) ? [styled("p", "caption", text(label) && pill(text(label), tone), " ", text(caption))] : []),
    ...(stretches.length ? [box(...stretches.map(stretch))] : []),
  ]);
  return lines.length ? [element("h4", heading), ...parts] : [];
}

function verdictLines(answer) {
  const { official, corrected } = answer;
  const line = (protocol, name) => {
    const read = answer.judged || answer.item.cell ? "" : text(answer[protocol].read);
    const remarks = [name, read && read !== text(answer.reply).trim() && `read as: ${shortened(read, 200)}`];
    return element("p", badge(answer, protocol), " ", remarks.filter(Boolean).join(", "));
  };
  if (answer.reviewed) {
    const before = official.score === null ? "" : ` The ${answer.judged ? "judge gave" : "score before was"} ${official.score}.`;
    return [line("official", `The reviewer gave ${answer.reviewed[0]} of 100.${before}`)];
  }
  if (corrected === official) return [line("official", answer.judged ? `The judge gave ${official.score}.` : "")];
  return [line("official", "by the official scoring"), line("corrected", "by the corrected scoring")];
}

function replySection(answer) {
  if (!answer.marked) return section("Reply", text(answer.reply) || "(empty)");
  return [...section("Reply", ...answer.marked.map(stretch)), byId("checks-key").content.cloneNode(true)];
}

function cellBody(answer) {
  const { item } = answer;
  const given = answer.blocks ?? [];
  const sides = [["Expected", text(item.answer) || "(not in the contract)"], [`Given by ${text(answer.model)}`, said(answer) || "(nothing)"]];
  const words = (lines) => lines.flatMap((line) => line[3].filter((each) => each[1]).map(([number]) => text(number))).join("").replace(/[^\p{L}\p{N}]/gu, "");
  const isShown = words(item.cell[2]) && given.some(([, lines]) => words(lines) === words(item.cell[2]));
  return [
    styled("div", "sides", ...sides.map((side) => element("div", ...section(...side)))),
    ...given.flatMap(([heading, lines]) => block(text(heading), lines)),
    ...(isShown ? [] : block("The expected passage", item.cell[2])),
  ];
}

function answerBody(answer) {
  const { item } = answer;
  const options = item.options.map((option, index) => `${String.fromCharCode(65 + index)}. ${text(option)}`);
  return [
    ...(answer.pieces
      ? [byId("marks-key").content.cloneNode(true), ...section("Text", ...answer.pieces.map(stretch))]
      : text(item.question) ? section("Question", [text(item.question), ...options].join("\n")) : []),
    ...(text(item.answer) ? section("Right answer", text(item.answer)) : []),
    ...replySection(answer),
    ...(answer.blocks ?? []).flatMap(([heading, lines]) => block(text(heading), lines)),
  ];
}

function show(answer) {
  const { item } = answer;
  const labels = [text(item.task), text(answer.model), modeName(answer), ...(item.cell ? [] : item.facts.map(text)), ...item.flags, ...answer.tags];
  const others = item.answers.toSorted((a, b) => isBaseline(a) - isBaseline(b)).map((other) => {
    const name = text(other.model) + (other.changed ? " (before the item was edited)" : "");
    const row = openingRow(other, [[name, " ", element("small", modeName(other))], shortened(said(other), 80), badge(other, byId("protocol").value)]);
    if (other === answer) row.setAttribute("aria-current", "true");
    return row;
  });
  const asked = [
    ...(answer.system ? section("System prompt", text(answer.system[0])) : []),
    ...(answer.turns ? section("Earlier turns", text(answer.turns[0])) : []),
    ...section("Prompt", promptOf(answer)),
  ];
  byId("item-title").textContent = item.cell ? `${text(item.cell[1])} in ${text(item.cell[0])}` : text(item.id);
  byId("item-body").replaceChildren(
    styled("p", "note", labels.filter(Boolean).join(" · ")),
    ...verdictLines(answer),
    ...(item.cell ? cellBody(answer) : [...answerBody(answer), ...asked]),
    element("h4", "All answers to this item"),
    element("table", ...others),
    ...(item.cell ? [element("details", element("summary", "The reply and the prompt"), ...replySection(answer), ...asked)] : []),
  );
  if (!byId("item").open) byId("item").showModal();
  byId("item").scrollTop = 0;
  for (const mark of byId("item").querySelectorAll("pre mark:first-of-type")) {
    mark.parentElement.scrollTop = mark.offsetTop - mark.parentElement.clientHeight / 3;
  }
  byId("close").focus();
  opened = answer;
  writeAddress();
}

function openAnswer(answer) {
  // The step that an earlier answer left behind is used again.
  if (!byId("item").open && !history.state?.isAnswer) {
    history.replaceState({ isUnderAnswer: true }, "");
    history.pushState({ isAnswer: true }, "");
  }
  show(answer);
}
