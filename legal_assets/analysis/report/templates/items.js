// The searchable list of answers. Text reaches the page through textContent alone, so no reply can become markup.
"use strict";

const PAGE_SIZE = 20;
const PRINTED = 200;
const VERDICTS = ["right", "partly right", "wrong", "unreadable", "refused", "unanswered", "failed", "not scored"];
const FILTERS = ["search", "task", "model", "worse-than", "where", "mode", "verdict", "protocol"];
const byId = (id) => document.getElementById(id);

// item_sample.py stores each text as a list of line numbers, and refers to it by its own number.
const data = JSON.parse(byId("item-data").textContent);
const joined = [];
const text = (number) =>
  number === null ? "" : (joined[number] ??= data.texts[number].map((line) => data.lines[line]).join("\n"));

const judged = (verdict) => ({ read: verdict[0] ?? null, score: verdict[1] ?? null, unreadable: verdict[2] });
const answers = data.items.flatMap(([task, id, question, answer, options, flags, facts, replies]) => {
  const item = { task, id, question, answer, options, flags, facts };
  item.answers = replies.map(([model, mode, prompt, reply, status, official, corrected, more]) => ({
    item, model, mode, prompt, reply, status, official: judged(official), corrected: judged(corrected), ...more,
  }));
  return item.answers;
});

let opened = null;
let matches = [];
let page = 0;

function element(tag, ...children) {
  const node = document.createElement(tag);
  node.append(...children);
  return node;
}

function verdictOf(answer, protocol) {
  const { score, unreadable } = answer[protocol];
  if (text(answer.status) !== "ok") return text(answer.status);
  if (score === null) return "not scored";
  if (unreadable && score <= 0) return "unreadable";
  return score >= 100 ? "right" : score <= 0 ? "wrong" : "partly right";
}

function badge(answer, protocol) {
  const kind = verdictOf(answer, protocol);
  const node = element("span", kind === "partly right" ? `${answer[protocol].score} of 100` : kind);
  node.className = "verdict";
  node.dataset.kind = kind;
  return node;
}

const modeName = ({ mode, sample }) => [mode && `mode ${mode}`, sample && `sample ${sample}`].filter(Boolean).join(", ");
const block = (answer, heading) => text(answer.blocks?.find(([name]) => text(name) === heading)?.[1] ?? null);
const said = (answer) => text(answer.reply) || block(answer, "Error");

// A refusal or an unreadable reply is wrong too.
function hasVerdict(answer, verdict, protocol) {
  const { score } = answer[protocol];
  return verdict === "wrong" ? score !== null && score <= 0 : verdictOf(answer, protocol) === verdict;
}

// As in the paired tests, an item's samples are averaged, and an answer to an item that has changed since is left out.
function meanScore({ item, mode }, model, protocol) {
  const own = item.answers.filter((each) => text(each.model) === model && each.mode === mode && each[protocol].score !== null && !each.changed);
  return own.reduce((sum, each) => sum + each[protocol].score, 0) / own.length;
}

const isWorse = (answer, other, protocol) => meanScore(answer, text(answer.model), protocol) < meanScore(answer, other, protocol);

function openingRow(answer, cells) {
  const row = element("tr", ...cells.map((cell) => element("td", ...[cell].flat())));
  row.tabIndex = 0;
  row.addEventListener("click", () => show(answer));
  row.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    show(answer);
  });
  return row;
}

// Full-width and composed letters match their plain forms.
const folded = (string) => string.normalize("NFKC").toLowerCase();
let foldedLines;

function textsWith(word) {
  foldedLines ??= data.lines.map(folded);
  const inLine = foldedLines.map((line) => line.includes(word));
  return data.texts.map((lines) => lines.some((line) => inLine[line]));
}

function filter() {
  const [, task, model, other, where, mode, verdict, protocol] = FILTERS.map((id) => byId(id).value);
  const words = folded(byId("search").value).split(/\s+/).filter(Boolean).map(textsWith);
  const inPrompts = byId("in-prompts").checked;
  // An imported item has no question apart from its prompt.
  const searched = ({ item, reply, prompt }) =>
    [item.id, item.question, item.answer, ...item.options, reply, inPrompts || !text(item.question) ? prompt : null];
  matches = answers.filter(
    (answer) =>
      (!task || text(answer.item.task) === task) &&
      (!model || text(answer.model) === model) &&
      (!mode || String(answer.mode) === mode) &&
      (!verdict || hasVerdict(answer, verdict, protocol)) &&
      (!where || answer.item.facts.some((fact) => text(fact) === where)) &&
      (!other || isWorse(answer, other, protocol)) &&
      words.every((hits) => searched(answer).some((number) => hits[number])),
  );
  turnTo(0);
}

function turnTo(number, size = PAGE_SIZE) {
  page = number;
  const start = page * PAGE_SIZE;
  const rows = matches.slice(start, start + size).map((answer) =>
    openingRow(answer, [
      [text(answer.item.task), element("small", text(answer.item.id))],
      [text(answer.model), element("small", modeName(answer))],
      (text(answer.item.question) || text(answer.prompt)).slice(0, 200),
      [said(answer).slice(0, 200), element("small", block(answer, "The judge's reason").slice(0, 200))],
      badge(answer, byId("protocol").value),
    ]),
  );
  byId("answers").tBodies[0].replaceChildren(...rows);
  byId("count").textContent = matches.length
    ? `${start + 1} to ${start + rows.length} of ${matches.length.toLocaleString("en")} answers.`
    : "No answer matches.";
  byId("previous").disabled = page === 0;
  byId("next").disabled = start + PAGE_SIZE >= matches.length;
}

function show(answer) {
  const { item } = answer;
  const section = (title, ...content) => [element("h4", title), Object.assign(element("pre", ...content), { tabIndex: 0 })];
  const piece = ([words, className, title]) =>
    className ? Object.assign(element("mark", text(words)), { className, title: text(title) }) : text(words);
  const labels = [text(item.task), text(answer.model), modeName(answer), ...item.facts.map(text), ...item.flags, ...(answer.tags ?? [])];
  const verdict = (protocol) => {
    const read = text(answer[protocol].read);
    return element("p", badge(answer, protocol), ` ${protocol}`, read && `, read as: ${read.slice(0, 200)}`);
  };
  const options = item.options.map((option, index) => `${String.fromCharCode(65 + index)}. ${text(option)}`);
  const others = item.answers.map((other) => {
    const reply = said(other).slice(0, 80);
    const row = openingRow(other, [text(other.model) + (other.changed ? " (before the item was edited)" : ""), modeName(other), reply, badge(other, byId("protocol").value)]);
    if (other === answer) row.setAttribute("aria-current", "true");
    return row;
  });
  byId("item-title").textContent = text(item.id);
  byId("item-body").replaceChildren(
    element("p", labels.filter(Boolean).join(" · ")),
    ...(answer.pieces
      ? [byId("marks-key").content.cloneNode(true), ...section("Text", ...answer.pieces.map(piece))]
      : text(item.question) ? section("Question", [text(item.question), ...options].join("\n")) : []),
    ...(text(item.answer) ? section("Right answer", text(item.answer)) : []),
    ...section("Reply", text(answer.reply) || "(empty)"),
    element("h4", "Verdict"),
    verdict("official"),
    verdict("corrected"),
    ...(answer.blocks ?? []).flatMap(([heading, content]) => section(text(heading), text(content))),
    ...section("Prompt", text(answer.prompt)),
    element("h4", "All answers to this item"),
    element("table", ...others),
  );
  if (!byId("item").open) byId("item").showModal();
  byId("item").scrollTop = 0;
  byId("close").focus();
  opened = answer;
  writeAddress();
}

const nameOf = (answer) => JSON.stringify([text(answer.item.task), text(answer.item.id), text(answer.model), modeName(answer)]);

// The address holds the filters, the page and the open answer, so that a link shows a colleague the same.
function writeAddress() {
  const state = new URLSearchParams(FILTERS.map((id) => [id, byId(id).value]).filter(([, value]) => value && value !== "official"));
  if (byId("in-prompts").checked) state.set("in-prompts", "1");
  if (page) state.set("page", page + 1);
  if (opened) state.set("open", nameOf(opened));
  history.replaceState(null, "", `#items?${state}`);
  byId("link").href = location.hash;
}

function readAddress() {
  if (!location.hash.startsWith("#items?")) return;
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
  else byId("item").close();
  if (state.has("open") && !wanted) byId("count").prepend("The linked answer is not in this report. ");
}

function offer(id, values) {
  byId(id).append(...values.map((value) => new Option(value, value)));
  byId(id).parentElement.style.display = values.length ? "" : "none";
}

function start() {
  const distinct = (pick) => [...new Set(answers.map(pick))].filter((value) => value !== null).sort();
  // Models come before baselines, whose answers are the least interesting.
  const isBaseline = (answer) => text(answer.model).startsWith("baseline:");
  answers.sort((a, b) => isBaseline(a) - isBaseline(b));
  offer("task", distinct((answer) => text(answer.item.task)));
  offer("model", distinct((answer) => text(answer.model)));
  offer("worse-than", distinct((answer) => text(answer.model)));
  offer("where", [...new Set(data.items.flatMap((item) => item[6]))].map(text).sort());
  offer("mode", distinct((answer) => answer.mode));
  offer("verdict", VERDICTS);
  const on = (target, type, act) => target.addEventListener(type, () => (act(), writeAddress()));
  on(document.querySelector(".filters"), "input", filter);
  on(byId("previous"), "click", () => turnTo(page - 1));
  on(byId("next"), "click", () => turnTo(page + 1));
  on(byId("item"), "close", () => byId("item").open || (opened = null));
  addEventListener("hashchange", readAddress);
  addEventListener("beforeprint", () => turnTo(page, PRINTED));
  addEventListener("afterprint", () => turnTo(page));
  filter();
  readAddress();
}

// Paper cannot be clicked, so every section opens for printing.
let closed = [];
addEventListener("beforeprint", () => {
  closed = [...document.querySelectorAll("details:not([open])")];
  closed.forEach((each) => (each.open = true));
});
addEventListener("afterprint", () => closed.forEach((each) => (each.open = false)));

if (answers.length) start();
