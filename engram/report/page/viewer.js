// Sets two trajectories of a task side by side. Everything from a run goes in as text, never as markup.
"use strict";

const ENTRIES_AT_ONCE = 200;
const { trajectories, anchors, versus } = JSON.parse(document.getElementById("viewer").textContent);
const packed = document.querySelectorAll("script.packed");
const taskChoice = document.getElementById("task");
const find = document.getElementById("find");
const panes = [...document.querySelectorAll(".pane")];

async function unpack(index) {
  const bytes = Uint8Array.from(atob(packed[index].textContent), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}

function element(tag, textContent, className = "") {
  return Object.assign(document.createElement(tag), { textContent, className });
}

function entryElement([kind, title, text]) {
  const folds = kind === "tool" || kind === "failed";
  const entry = element(folds ? "details" : "div", "", `entry ${kind}`);
  entry.append(element(folds ? "summary" : "b", title));
  if (text) entry.append(element("pre", text));
  return entry;
}

function appendEntries(list, entries) {
  list.append(...entries.slice(0, ENTRIES_AT_ONCE).map(entryElement));
  const rest = entries.slice(ENTRIES_AT_ONCE);
  if (!rest.length) return;
  const marker = list.appendChild(element("p", `${rest.length} more entries`));
  const observer = new IntersectionObserver((sightings) => {
    if (!sightings.some((sighting) => sighting.isIntersecting)) return;
    observer.disconnect();
    marker.remove();
    appendEntries(list, rest);
  }, { root: list, rootMargin: "600px" });
  observer.observe(marker);
}

async function showTrajectory(pane) {
  const choice = pane.querySelector("select");
  const index = choice.value;
  const all = await unpack(index);
  if (choice.value !== index) return; // another was chosen in the meantime
  const wanted = find.value.toLowerCase();
  const entries = all.filter(([, title, text]) => `${title}\n${text}`.toLowerCase().includes(wanted));
  const list = pane.querySelector(".entries");
  pane.querySelector(".summary").textContent = trajectories[index].summary;
  list.replaceChildren();
  list.scrollTop = 0;
  if (!entries.length) list.append(element("p", all.length ? "Nothing matches." : "It has not started."));
  appendEntries(list, entries);
}

function showTask(task) {
  taskChoice.value = task;
  const own = trajectories.map((trajectory, index) => ({ ...trajectory, index })).filter((t) => t.task === task);
  const left = own.find((t) => t.arm === versus) ?? own[0];
  const right = own.find((t) => t.arm !== left.arm) ?? own.find((t) => t !== left) ?? left;
  panes[1].hidden = right === left;
  [left, right].forEach((shown, side) => {
    const choice = panes[side].querySelector("select");
    choice.replaceChildren(...own.map((t) => new Option(`${t.arm}, repeat ${t.repeat}`, t.index)));
    choice.value = shown.index;
    showTrajectory(panes[side]);
  });
}

function followAnchor() {
  const task = Object.keys(anchors).find((name) => `#${anchors[name]}` === location.hash);
  if (task === undefined) return;
  showTask(task);
  document.getElementById("transcripts").scrollIntoView();
}

taskChoice.append(...[...new Set(trajectories.map((t) => t.task))].map((task) => new Option(task, task)));
taskChoice.addEventListener("change", () => showTask(taskChoice.value));
find.addEventListener("input", () => panes.forEach(showTrajectory));
for (const pane of panes) pane.querySelector("select").addEventListener("change", () => showTrajectory(pane));
addEventListener("hashchange", followAnchor);
// A second click on the same task changes no address.
for (const link of document.querySelectorAll("figure a")) link.addEventListener("click", () => setTimeout(followAnchor));
showTask(taskChoice.value);
followAnchor();
