// The page's end of tab.py: it sends what the user does, and does what the server asks.
"use strict";

const TYPING_PAUSE_MS = 250;
const SCROLLBAR_PX = 18;
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const named = (form, name) => [...form.elements].filter((each) => each.name === name);

// ---- Sending. Until the server has answered, results are marked as not current.

let turn = 0;
let answered = 0;
const typing = new Map();

function markPending() {
  document.body.classList.toggle("pending", answered < turn || typing.size > 0);
}

function send(name, value) {
  for (const form of typing.keys()) sendForm(form);
  turn += 1;
  Shiny.setInputValue("event", { name, value, turn }, { priority: "event" });
  markPending();
}

function valuesOf(form) {
  const values = {};
  for (const field of form.elements) {
    if (!field.name || field.dataset.key) continue;
    if (field.type !== "checkbox") values[field.name] = field.value;
    else if (!field.hasAttribute("value")) values[field.name] = field.checked;
    else (values[field.name] ??= []).push(...(field.checked ? [field.value] : []));
  }
  return values;
}

function showChosen(form) {
  const values = valuesOf(form);
  for (const part of all("[data-when]", form)) {
    const chosen = [values[part.dataset.when]].flat();
    part.hidden = !JSON.parse(part.dataset.is).some((each) => chosen.includes(each));
  }
}

function sendForm(form) {
  clearTimeout(typing.get(form));
  typing.delete(form);
  showChosen(form);
  send(form.id, valuesOf(form));
}

function openPage(name) {
  for (const page of all(".page")) page.hidden = page.id !== name;
  for (const radio of all("[name=page]")) radio.checked = radio.value === name;
  if (document.activeElement.closest("[hidden]")) all("[name=page]:checked")[0].focus();
  send("page", name);
}

document.addEventListener("input", ({ target }) => {
  const form = target.form;
  if (form?.dataset.on !== "input" || target.dataset.key) return;
  if (target.dataset.ticks) named(form, target.dataset.ticks)[0].checked = true;
  if (target.type !== "text") return sendForm(form);
  clearTimeout(typing.get(form));
  typing.set(form, setTimeout(sendForm, TYPING_PAUSE_MS, form));
  markPending();
});

document.addEventListener("change", ({ target }) => {
  const { name, value, form, dataset } = target;
  if (dataset.key) send(name, { key: dataset.key, value });
  else if (form?.dataset.on === "change") sendForm(form);
  else if (name === "page") openPage(value);
  else if (name && !form) send(name, value);
});

document.addEventListener("submit", (event) => event.preventDefault());

document.addEventListener("keydown", ({ key, target }) => {
  if (key === "Enter" && target.type === "text") {
    target.closest("aside").querySelector(".start button")?.click();
  }
  const step = { "+": "in", "=": "in", "-": "out", 0: "fit" }[key];
  if (step && target.matches(".canvas")) zoom(target, step);
});

document.addEventListener("click", ({ target, detail: clicks }) => {
  const button = target.closest("button");
  const asked = button?.dataset ?? {};
  if (clicks === 2 && button?.matches(".once")) return;
  if (asked.send && !isOld(button)) send(asked.send, JSON.parse(asked.value));
  if (asked.download && !isOld(button)) download(button);
  if (asked.page) openPage(asked.page);
  if (asked.zoom) zoom(button.closest(".zoomable").querySelector(".canvas"), asked.zoom);
  if ("copy" in asked) copy(button);
});

// The keyboard can still reach the buttons of a result that is being replaced.
const isOld = (button) => getComputedStyle(button).pointerEvents === "none";

// ---- Messages, files and the clipboard

function complain(holder, text) {
  const problem = Object.assign(document.createElement("p"), { textContent: text });
  problem.className = "problem local";
  problem.setAttribute("role", "alert");
  holder.append(problem);
}

const forgive = (holder) => all(".problem.local", holder).forEach((each) => each.remove());

async function download(button) {
  forgive(button.parentElement);
  button.classList.add("saving");
  try {
    const response = await fetch(button.dataset.download);
    if (!response.ok) throw new Error(await response.text());
    const href = URL.createObjectURL(await response.blob());
    Object.assign(document.createElement("a"), { href, download: button.dataset.filename }).click();
    setTimeout(URL.revokeObjectURL, 60000, href);
  } catch (error) {
    complain(button.parentElement, error.message);
  } finally {
    button.classList.remove("saving");
  }
}

async function copy(button) {
  await navigator.clipboard.writeText(button.previousElementSibling.textContent);
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = "Copy"), 1500);
}

// This runs before Shiny's handler, and so can keep a file from being sent.
function checkUpload(event) {
  const chooser = event.target;
  if (chooser.type !== "file") return;
  const holder = chooser.closest(".upload");
  const [file] = chooser.files;
  forgive(holder);
  if (file && file.size <= Number(chooser.dataset.most)) return;
  event.stopPropagation();
  if (file) complain(holder, `${file.name} is larger than the limit of ${holder.dataset.limit}.`);
  chooser.value = "";
}
document.addEventListener("change", checkUpload, true);

// A file that misses its field must not replace the page.
for (const kind of ["dragover", "drop"]) {
  document.addEventListener(kind, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    const chooser = event.target.closest(".upload")?.querySelector("input");
    if (kind !== "drop" || !chooser) return;
    chooser.files = event.dataTransfer.files;
    chooser.dispatchEvent(new Event("change", { bubbles: true }));
  });
}

// ---- Zooming and dragging a picture

function zoom(canvas, step) {
  const image = canvas.firstElementChild;
  const before = image.clientWidth;
  const tallest = parseFloat(getComputedStyle(canvas).maxHeight) - 2;
  const across = (canvas.offsetWidth - SCROLLBAR_PX) / image.naturalWidth;
  const whole = Math.min(1.1, across, tallest / image.naturalHeight);
  const now = before / image.naturalWidth;
  // A tree starts large enough to read, unless its marked node has to be in sight.
  const first = canvas.closest(".so-far") ? whole : Math.max(whole, 0.65);
  const scales = { in: now * 1.3, out: now / 1.3, fit: whole, first };
  const width = image.naturalWidth * Math.min(4, Math.max(whole / 2, scales[step]));
  const middle = [canvas.clientWidth / 2, canvas.clientHeight / 2];
  const [left, top] = [canvas.scrollLeft + middle[0], canvas.scrollTop + middle[1]];
  image.style.width = `${width}px`;
  if (step === "first") canvas.scrollTo(0, (canvas.scrollHeight - canvas.clientHeight) / 2);
  else canvas.scrollTo((left * width) / before - middle[0], (top * width) / before - middle[1]);
}

document.addEventListener(
  "load",
  ({ target }) => target.matches?.(".canvas img") && zoom(target.parentElement, "first"),
  true,
);

document.addEventListener(
  "wheel",
  (event) => {
    const canvas = event.target.closest(".canvas");
    if (!canvas || !event.ctrlKey) return;
    event.preventDefault();
    zoom(canvas, event.deltaY < 0 ? "in" : "out");
  },
  { passive: false },
);

document.addEventListener("pointermove", ({ target, buttons, movementX, movementY }) => {
  if (buttons === 1 && target.matches(".canvas img")) {
    target.parentElement.scrollBy(-movementX, -movementY);
  }
});

// ---- What the server asks

const actions = {
  answered({ turn: latest }) {
    answered = latest;
    markPending();
  },
  open: ({ page }) => openPage(page),
  progress({ work, share }) {
    for (const bar of all("progress")) if (bar.dataset.work === work) bar.value = share;
  },
  fill({ form: id, values, send: isTyped }) {
    const form = document.getElementById(id);
    for (const field of form.elements) {
      if (!Object.hasOwn(values, field.name)) continue;
      field[field.type === "checkbox" ? "checked" : "value"] = values[field.name];
    }
    if (isTyped) sendForm(form);
  },
  mark({ form: id, field: name, message }) {
    const form = document.getElementById(id);
    forgive(form);
    all("[aria-invalid]", form).forEach((each) => each.removeAttribute("aria-invalid"));
    const [field] = named(form, name);
    if (!field) return;
    field.setAttribute("aria-invalid", "true");
    complain(field.closest(".field, details"), message);
    field.closest("details")?.setAttribute("open", "");
  },
};

Shiny.addCustomMessageHandler("ported", (message) => actions[message.action](message));

// A slot's controls are replaced with it. The keyboard keeps its place, and so does a wide table.
let focused = null;
document.addEventListener("focusin", ({ target }) => (focused = target));
document.addEventListener("pointerdown", () => (focused = null));
const scrolled = new Map();
$(document).on("shiny:value", ({ target }) => {
  const table = target.querySelector?.(".scroll");
  if (table) scrolled.set(target, table.scrollLeft);
});
new MutationObserver(() => {
  for (const [slot, left] of scrolled) slot.querySelector(".scroll")?.scrollTo({ left });
  scrolled.clear();
  if (focused?.id && !focused.isConnected) {
    document.getElementById(focused.id)?.focus({ preventScroll: true });
  }
}).observe(document.querySelector("main"), { childList: true, subtree: true });

$(document).on("shiny:sessioninitialized", () => {
  setTimeout(() => {
    all("form[data-on=input]").forEach(sendForm);
    all("main .switch :checked").forEach(({ name, value }) => send(name, value));
    openPage("Data");
    document.getElementById("app").inert = false;
  });
});

$(document).on("shiny:disconnected", () => {
  document.getElementById("ended").hidden = false;
  document.querySelector("main").inert = true;
});
