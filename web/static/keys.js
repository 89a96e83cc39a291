// A key presses the control that has it as data-key: in the selection's form if papers are ticked, else in the current paper, else elsewhere on the page.

import { focusPaper, inTurn, send, undo } from "./actions.js";

const papers = () => [...document.querySelectorAll(".paper")];
const currentPaper = () => document.activeElement.closest(".paper");

async function showMore() {
  const button = document.getElementById("show-more");
  if (!button) return;
  await new Promise((resolve) => {
    button.addEventListener("htmx:afterRequest", resolve, { once: true });
    button.click();
  });
}

async function move(step) {
  const from = currentPaper();
  if (!from) return focusPaper(papers().find((paper) => paper.getBoundingClientRect().top >= 0) ?? papers().at(-1));
  if (step > 0 && from === papers().at(-1)) await showMore();
  focusPaper(papers()[papers().indexOf(from) + step]);
}

function controlFor(key) {
  const controls = [...document.querySelectorAll(`[data-key="${CSS.escape(key)}"]`)];
  const [ofSelection, others] = [true, false].map((wanted) => controls.filter((control) => Boolean(control.closest("#selection")) === wanted));
  if (ofSelection.length > 0 && document.querySelector(".pick :checked")) return ofSelection[0];
  const within = (paper) => others.find((control) => control.closest(".paper") === paper);
  // A key that another paper answers to must not fall through to the page's own paper.
  return within(currentPaper()) ?? (key === "/" || key === "A" ? within(null) : undefined);
}

async function press(control) {
  if (control.matches("[type=search]")) {
    control.closest("details").open = true;
    return control.select();
  }
  const sendsInPlace = control.type === "submit" && control.form.closest("[data-in-place]");
  if (!sendsInPlace) return control.click();
  const paper = control.closest(".paper");
  const clears = control.closest(".clearing") && control.form.id !== "selection" && control.ariaPressed !== "true";
  focusPaper(paper); // the button itself is about to be replaced
  if ((await send(control.form, control)) && clears) await move(1);
}

const ownKeys = { j: () => move(1), k: () => move(-1), u: undo, "?": () => document.getElementById("keys")?.showModal() };

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  // A dialog that has just closed keeps the focus until the next frame.
  const isTyping = target.matches("input:not([type=checkbox]), select, textarea") || target.closest("dialog[open]");
  if (event.ctrlKey || event.metaKey || event.altKey || isTyping) return;
  if (key === "Escape") document.querySelector(".more[open]")?.removeAttribute("open");
  if (!ownKeys[key] && !document.querySelector(`[data-key="${CSS.escape(key)}"]`)) return;
  event.preventDefault();
  inTurn(() => {
    const control = controlFor(key);
    return ownKeys[key] ? ownKeys[key]() : control && press(control);
  });
});
