// The searchable list of answers, and the address that holds its state.

const PAGE_SIZE = 20;
const PRINTED = 200;
const VERDICTS = ["right", "rightly absent", "partly right", "wrong", "missed", "invented", "unreadable", "refused", "unanswered", "failed", "not scored"];
const FILTERS = ["search", "task", "model", "worse-than", "where", "mode", "verdict", "protocol", "tag"];

let matches = [];
let page = 0;

// A refusal, an unreadable reply and a missed or invented answer are wrong too.
function hasVerdict(answer, verdict, protocol) {
  const score = scoreOf(answer, protocol);
  if (verdict === "wrong") return score !== null && score <= 0;
  return verdictOf(answer, protocol) === verdict;
}

// As in the paired tests, an item's samples are averaged, and an answer to an item that has changed since is left out.
function meanScore({ item, mode }, model, protocol) {
  const own = item.answers.filter((each) => text(each.model) === model && each.mode === mode && scoreOf(each, protocol) !== null && !each.changed);
  return own.reduce((sum, each) => sum + scoreOf(each, protocol), 0) / own.length;
}

const isWorse = (answer, other, protocol) => meanScore(answer, text(answer.model), protocol) < meanScore(answer, other, protocol);

let foldedLines;

function textsWith(word) {
  foldedLines ??= data.lines.map(folded);
  const inLine = foldedLines.map((line) => line.includes(word));
  return data.texts.map((lines) => lines.some((line) => inLine[line]));
}

function filter() {
  const [, task, model, other, where, mode, verdict, protocol, tag] = FILTERS.map((id) => byId(id).value);
  const words = folded(byId("search").value).split(/\s+/).filter(Boolean).map(textsWith);
  const inPrompts = byId("in-prompts").checked;
  // An imported item has no question apart from its prompt.
  const searched = ({ item, reply, prompt }) =>
    [item.id, item.question, item.answer, ...item.options, reply, ...(inPrompts || !text(item.question) ? prompt : [])];
  matches = answers.filter(
    (answer) =>
      (!task || text(answer.item.task) === task) &&
      (!model || text(answer.model) === model) &&
      (!mode || String(answer.mode) === mode) &&
      (!verdict || hasVerdict(answer, verdict, protocol)) &&
      (!tag || answer.tags.includes(tag)) &&
      (!where || answer.item.facts.some((fact) => text(fact) === where)) &&
      (!other || isWorse(answer, other, protocol)) &&
      words.every((hits) => searched(answer).some((number) => hits[number])),
  );
  turnTo(0);
}

function turnTo(number, { printing = false } = {}) {
  page = number;
  const start = page * PAGE_SIZE;
  const fitted = (words) => (printing ? words : shortened(words, 200));
  const rows = matches.slice(start, start + (printing ? PRINTED : PAGE_SIZE)).map((answer) => {
    const remark = answer.reviewed && answer.judged ? `judge: ${answer.official.score}` : "";
    return openingRow(answer, [
      [text(answer.item.task), element("small", text(answer.item.id))],
      [text(answer.model), element("small", modeName(answer))],
      fitted(text(answer.item.question) || promptOf(answer)),
      [fitted(said(answer)), element("small", fitted(noteOn(answer, "The judge's reason")))],
      [badge(answer, byId("protocol").value), element("small", remark)],
    ]);
  });
  byId("answers").tBodies[0].replaceChildren(...rows);
  byId("count").textContent = matches.length
    ? `${start + 1} to ${start + rows.length} of ${matches.length.toLocaleString("en")} answers.`
    : "No answer matches.";
  byId("previous").disabled = page === 0;
  byId("next").disabled = start + PAGE_SIZE >= matches.length;
}

const chosenFilters = () => FILTERS.map((id) => [id, byId(id).value]).filter(([id, value]) => value && (id !== "protocol" || value !== "official"));

// The address holds the filters, the page and the open answer, so that a link shows a colleague the same.
function writeAddress() {
  const state = new URLSearchParams(chosenFilters());
  if (byId("in-prompts").checked) state.set("in-prompts", "1");
  if (page) state.set("page", page + 1);
  if (opened) state.set("open", nameOf(opened));
  history.replaceState(history.state, "", `#items?${state}`);
  byId("link").href = location.hash;
}

function readAddress() {
  if (!location.hash.startsWith("#items?")) return closeAnswer();
  const state = new URLSearchParams(location.hash.slice("#items?".length));
  for (const id of FILTERS) {
    const [control, value] = [byId(id), state.get(id) ?? (id === "protocol" ? "official" : "")];
    // A value that this report lacks must match nothing, not everything.
    if (control.options && id !== "protocol" && ![...control.options].some((each) => each.value === value)) offer(id, [value]);
    control.value = value;
  }
  if (!byId("protocol").value) byId("protocol").value = "official";
  byId("in-prompts").checked = state.has("in-prompts");
  filter();
  turnTo(Math.max(0, Math.min(parseInt(state.get("page")) || 1, Math.ceil(matches.length / PAGE_SIZE)) - 1));
  byId("items").scrollIntoView();
  byId("items").focus({ preventScroll: true });
  const wanted = state.has("open") && answers.find((answer) => nameOf(answer) === state.get("open"));
  if (wanted) show(wanted);
  else closeAnswer();
  if (state.has("open") && !wanted) byId("count").prepend("The linked answer is not in this report. ");
}

// Without a new address, since the browser has just gone to another.
function closeAnswer() {
  opened = null;
  byId("item").close();
}

function startItems() {
  const distinct = (values) => [...new Set(values)].filter((value) => value !== null).sort();
  // Models come before baselines, whose answers are the least interesting.
  answers.sort((a, b) => isBaseline(a) - isBaseline(b));
  const [models, verdicts] = [(each) => text(each.model), (each) => verdictOf(each, "official")].map((pick) => distinct(answers.map(pick)));
  offer("task", distinct(items.map((item) => text(item.task))));
  offer("model", models);
  offer("worse-than", models);
  offer("where", distinct(items.flatMap((item) => item.facts.map(text))));
  offer("mode", distinct(answers.map((answer) => answer.mode)));
  offer("tag", distinct(answers.flatMap((answer) => answer.tags)));
  offer("verdict", VERDICTS.filter((each) => verdicts.includes(each) || !["rightly absent", "missed", "invented"].includes(each)));
  byId("protocol").parentElement.hidden = answers.every((answer) => answer.corrected === answer.official);
  const on = (target, type, act) => target.addEventListener(type, () => (act(), writeAddress()));
  on(byId("item-filters"), "input", filter);
  on(byId("previous"), "click", () => turnTo(page - 1));
  on(byId("next"), "click", () => turnTo(page + 1));
  byId("item").addEventListener("close", () => {
    if (byId("item").open || !opened) return;
    opened = null;
    writeAddress();
  });
  // Back from an answer only closes it, and leaves the page where it is.
  addEventListener("popstate", () => (opened && history.state?.isUnderAnswer ? closeAnswer() : readAddress()));
  // The list is printed only where the reader has filtered it.
  addEventListener("beforeprint", () => {
    byId("items").classList.toggle("filtered", chosenFilters().length > 0);
    if (chosenFilters().length) turnTo(page, { printing: true });
  });
  addEventListener("afterprint", () => turnTo(page));
  filter();
  readAddress();
}
