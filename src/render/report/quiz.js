"use strict";
// `domain/quiz/code.rs` reads what this writes.
const form = document.getElementById("questions");

/** @returns {void} */
function showCode() {
  const chosen = [...form.querySelectorAll("input:checked")].map((input) => input.value).join("");
  const left = form.querySelectorAll("fieldset").length - chosen.length;
  const command = document.getElementById("command");
  const sum = [...(form.dataset.quiz + chosen)].reduce((sum, c) => (sum * 31 + c.charCodeAt(0)) % 97, 0);
  const code = [form.dataset.quiz, chosen, String(sum).padStart(2, "0")].join("-");
  command.textContent = left ? "" : `dawnwatch quiz --code ${code}`;
  command.hidden = left > 0;
  document.getElementById("status").textContent = left
    ? `${left} to go before you get your code.`
    : "Run this in the repository. You can change your answers until then.";
}

if (form) {
  form.addEventListener("change", showCode);
  form.addEventListener("submit", (event) => event.preventDefault());
  window.addEventListener("pageshow", showCode);
}
