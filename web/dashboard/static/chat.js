// Streams the web chat's answers, and looks for new lines while the page is in view. It uses helpers from forms.js.

const LOOK_EVERY = 3000;
let shownLines = null;
let looks = 0;
let unconfirmed = null; // A message whose fate is unknown keeps its key, so that sending it again is safe.

async function refresh() {
  const lines = document.getElementById("lines");
  if (!lines) return;
  const look = ++looks;
  const response = await fetch("/dashboard/chat/lines");
  if (response.status === 401) return location.reload();
  const html = await response.text();
  if (response.ok && look === looks && html !== shownLines) lines.innerHTML = shownLines = html;
}

async function* events(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", chunk; !(chunk = await reader.read()).done; ) {
    const blocks = (rest + chunk.value).split("\n\n");
    rest = blocks.pop();
    for (const block of blocks) yield JSON.parse(block.split("\ndata: ")[1]);
  }
}

async function send(form) {
  const body = new URLSearchParams(new FormData(form));
  const text = body.get("text");
  body.set("stream", "true");
  if (text) {
    if (unconfirmed?.text !== text) unconfirmed = { text, key: crypto.getRandomValues(new Uint32Array(4)).join(".") };
    body.set("key", unconfirmed.key);
  }
  form.ariaBusy = "true";
  const response = await fetch(form.getAttribute("action"), { method: "POST", body }).finally(() => (form.ariaBusy = null));
  if (!response.ok) return complain(form, await reasonFor(response));
  unconfirmed = null;
  if (text && form.elements.text.value === text) form.reset();
  document.querySelector("[data-outcome]")?.remove();
  const preview = Object.assign(document.createElement("div"), { className: "bubble assistant text", textContent: "…" });
  try {
    await refresh();
    document.getElementById("passing").append(preview);
    document.querySelector(".log").scrollTop = 0;
    for await (const event of events(response)) if (event.text) preview.textContent = event.text;
    await refresh();
  } finally {
    preview.remove();
  }
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.closest(".chat")) return;
  event.preventDefault();
  if (!form.ariaBusy) send(form).catch(() => complain(form, "Bethink can't be reached. Try again in a moment."));
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || !event.target.matches(".composer textarea")) return;
  event.preventDefault();
  event.target.form.requestSubmit();
});

setInterval(() => document.hidden || refresh().catch(() => {}), LOOK_EVERY);
