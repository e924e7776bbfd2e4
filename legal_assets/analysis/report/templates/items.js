// The searchable list of answers. Text reaches the page through textContent alone, so no reply can become markup.
"use strict";

const PAGE_SIZE = 20;
const VERDICTS = ["right", "partly right", "wrong", "unanswered", "failed", "not scored"];
const byId = (id) => document.getElementById(id);

// item_sample.py stores each text as a list of line numbers, and refers to it by its own number.
const data = JSON.parse(byId("item-data").textContent);
const joined = [];
const text = (number) =>
  number === null ? "" : (joined[number] ??= data.texts[number].map((line) => data.lines[line]).join("\n"));

const answers = data.items.flatMap(([task, id, question, answer, options, flags, replies]) => {
  const item = { task, id, question, answer, options, flags };
  item.answers = replies.map(([model, mode, prompt, reply, status, read, reread, score, rescore]) => ({
    item, model, mode, prompt, reply, status,
    official: { read, score },
    corrected: { read: reread, score: rescore },
  }));
  return item.answers;
});

let matches = [];
let page = 0;

function element(tag, ...children) {
  const node = document.createElement(tag);
  node.append(...children);
  return node;
}

function verdictOf(answer, protocol) {
  const { score } = answer[protocol];
  if (text(answer.status) !== "ok") return text(answer.status);
  if (score === null) return "not scored";
  return score >= 100 ? "right" : score <= 0 ? "wrong" : "partly right";
}

function badge(answer, protocol) {
  const kind = verdictOf(answer, protocol);
  const node = element("span", kind === "partly right" ? `${answer[protocol].score} of 100` : kind);
  node.className = "verdict";
  node.dataset.kind = kind;
  return node;
}

const modeName = (answer) => (answer.mode === null ? "" : `mode ${answer.mode}`);

function openingRow(answer, cells) {
  const row = element("tr", ...cells.map((cell) => element("td", ...[cell].flat())));
  row.tabIndex = 0;
  row.addEventListener("click", () => show(answer));
  row.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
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
  const [task, model, mode, verdict, protocol] = ["task", "model", "mode", "verdict", "protocol"].map((id) => byId(id).value);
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
      (!verdict || verdictOf(answer, protocol) === verdict) &&
      words.every((hits) => searched(answer).some((number) => hits[number])),
  );
  turnTo(0);
}

function turnTo(number) {
  page = number;
  const start = page * PAGE_SIZE;
  const rows = matches.slice(start, start + PAGE_SIZE).map((answer) =>
    openingRow(answer, [
      [text(answer.item.task), element("small", text(answer.item.id))],
      [text(answer.model), element("small", modeName(answer))],
      (text(answer.item.question) || text(answer.prompt)).slice(0, 200),
      text(answer.reply).slice(0, 200),
      badge(answer, byId("protocol").value),
    ]),
  );
  byId("answers").tBodies[0].replaceChildren(...rows);
  byId("count").textContent = matches.length
    ? `${start + 1} to ${start + rows.length} of ${matches.length.toLocaleString("en")} answers. Click one to open it.`
    : "No answer matches.";
  byId("previous").disabled = page === 0;
  byId("next").disabled = start + PAGE_SIZE >= matches.length;
}

function show(answer) {
  const { item } = answer;
  const block = (title, content) => [element("h4", title), element("pre", content)];
  const verdict = (protocol) => {
    const read = text(answer[protocol].read);
    return element("p", badge(answer, protocol), ` ${protocol}`, read && `, read as: ${read.slice(0, 200)}`);
  };
  const options = item.options.map((option, index) => `${String.fromCharCode(65 + index)}. ${text(option)}`);
  const others = item.answers.map((other) => {
    const reply = text(other.reply).slice(0, 80);
    const row = openingRow(other, [text(other.model), modeName(other), reply, badge(other, byId("protocol").value)]);
    if (other === answer) row.setAttribute("aria-current", "true");
    return row;
  });
  byId("item-title").textContent = text(item.id);
  byId("item-body").replaceChildren(
    element("p", [text(item.task), text(answer.model), modeName(answer), ...item.flags].filter(Boolean).join(" · ")),
    ...(text(item.question) ? block("Question", [text(item.question), ...options].join("\n")) : []),
    ...block("Right answer", text(item.answer)),
    ...block("Reply", text(answer.reply) || "(empty)"),
    element("h4", "Verdict"),
    verdict("official"),
    verdict("corrected"),
    ...block("Prompt", text(answer.prompt)),
    element("h4", "All answers to this item"),
    element("table", ...others),
  );
  if (!byId("item").open) byId("item").showModal();
  byId("item").scrollTop = 0;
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
  offer("mode", distinct((answer) => answer.mode));
  offer("verdict", VERDICTS);
  document.querySelector(".filters").addEventListener("input", filter);
  byId("previous").addEventListener("click", () => turnTo(page - 1));
  byId("next").addEventListener("click", () => turnTo(page + 1));
  filter();
}

if (answers.length) start();
