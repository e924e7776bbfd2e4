// The answers, and what the list, the grid and the dialog share. Text reaches the page only as text nodes, so no reply
// can become markup.
"use strict";

const byId = (id) => document.getElementById(id);

// pool.py stores each text as a list of line numbers, and refers to it by its own number.
const data = JSON.parse(byId("item-data").textContent);
const joined = [];
const text = (number) => (number == null ? "" : (joined[number] ??= data.texts[number].map((line) => data.lines[line]).join("\n")));

// As item_data.py writes them.
const SAME_AS_OFFICIAL = 1;
const scored = (verdict) => ({ read: verdict[0] ?? null, score: verdict[1] ?? null, unreadable: verdict[2] });
const items = data.items.map(([task, id, question, answer, options, flags, facts, cell, replies]) => {
  const item = { task, id, question, answer, options, flags, facts, cell };
  item.answers = replies.map(([model, mode, prompt, reply, status, first, second, more]) => {
    const official = scored(first);
    const corrected = second === SAME_AS_OFFICIAL ? official : scored(second);
    return { item, model, mode, prompt, reply, status, official, corrected, tags: [], ...more };
  });
  return item;
});
const answers = items.flatMap((item) => item.answers);

const TONES = { right: "good", "rightly absent": "good", "partly right": "doubt", missed: "doubt", wrong: "bad", invented: "bad" };

function element(tag, ...children) {
  const node = document.createElement(tag);
  node.append(...children);
  return node;
}

const styled = (tag, className, ...children) => Object.assign(element(tag, ...children), { className });
const pill = (words, tone) => styled("span", `verdict ${tone ?? ""}`, words);
const shortened = (words, most) => (words.length > most ? `${[...words.slice(0, 2 * most)].slice(0, most).join("")}…` : words);

// A reviewer's grade takes the place of the judge's.
const scoreOf = (answer, protocol) => answer.reviewed?.[0] ?? answer[protocol].score;

function verdictOf(answer, protocol) {
  const [status, score] = [text(answer.status), scoreOf(answer, protocol)];
  if (answer.outcome) return answer.outcome;
  if (status !== "ok") return status;
  if (score === null) return "not scored";
  if (answer[protocol].unreadable && score <= 0) return "unreadable";
  return score >= 100 ? "right" : score <= 0 ? "wrong" : "partly right";
}

function badge(answer, protocol) {
  const kind = verdictOf(answer, protocol);
  return pill(kind === "partly right" ? `${scoreOf(answer, protocol)} of 100` : kind, TONES[kind]);
}

const isBaseline = (answer) => text(answer.model).startsWith("baseline:");
const modeName = ({ mode, sample }) => [mode && `mode ${mode}`, sample && `sample ${sample}`].filter(Boolean).join(", ");
const promptOf = (answer) => answer.prompt.map(text).join("");
const nameOf = (answer) => JSON.stringify([text(answer.item.task), text(answer.item.id), text(answer.model), modeName(answer)]);

// The text of a block's first line.
function noteOn(answer, heading) {
  const lines = answer.blocks?.find(([name]) => text(name) === heading)?.[1];
  return lines ? lines[0][3].map(([words]) => text(words)).join("") : "";
}

// In a review table that is the value, without the JSON around it.
const said = (answer) => (answer.item.cell && text(answer.official.read)) || text(answer.reply) || noteOn(answer, "Error") || text(answer.official.read);

function offer(id, values) {
  byId(id).append(...values.map((value) => new Option(value, value)));
  byId(id).parentElement.hidden = !values.length;
}

// Full-width and composed letters match their plain forms.
const folded = (string) => string.normalize("NFKC").toLowerCase();
