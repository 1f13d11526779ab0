// Sends forms in the background, so that a refusal leaves what was typed, and a success keeps the place on the page.
// Every form also works without this.

function complain(form, text) {
  const notice = Object.assign(document.createElement("p"), { className: "notice problem", textContent: text });
  notice.setAttribute("role", "alert");
  document.querySelectorAll("[data-outcome]").forEach((earlier) => earlier.remove());
  notice.dataset.outcome = "";
  (form.closest("li, .actions") ?? form).before(notice);
  notice.scrollIntoView({ block: "nearest" });
}

async function pageOf(response) {
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

async function reasonFor(response) {
  return (await pageOf(response)).querySelector(".problem")?.textContent ?? `That failed (${response.status}).`;
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.getAttribute("method") !== "post" || "plain" in form.dataset || form.closest(".chat")) return;
  event.preventDefault();
  if (form.ariaBusy || (form.dataset.confirm && !confirm(form.dataset.confirm))) return;
  form.ariaBusy = "true";
  const typingIn = form.querySelector("input[id]")?.id;
  try {
    const response = await fetch(event.submitter?.getAttribute("formaction") ?? form.getAttribute("action"), {
      method: "POST",
      body: new URLSearchParams(new FormData(form, event.submitter)),
    });
    if (!response.ok) return complain(form, await reasonFor(response));
    const page = await pageOf(response);
    const isElsewhere = response.redirected && new URL(response.url).pathname !== location.pathname;
    document.title = page.title;
    document.body.replaceWith(page.body);
    if (response.redirected) history.replaceState(null, "", response.url);
    if (typingIn) document.getElementById(typingIn)?.focus();
    if (isElsewhere) scrollTo(0, 0);
    document.querySelector(".notice:not(.standing)")?.scrollIntoView({ block: "nearest" });
  } catch {
    complain(form, "Bethink can't be reached. Try again in a moment.");
  } finally {
    form.ariaBusy = null;
  }
});
