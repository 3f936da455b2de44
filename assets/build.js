/* The Build page's form: whole batteries at once, the search, and the store that mirrors the choices. */
(function () {
  "use strict";
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const itemsOf = (root) => all("input[name=basis]", root);
  const shown = (box) => !box.closest("[hidden]");

  function refresh() {
    for (const battery of all(".battery")) {
      const items = itemsOf(battery);
      const ticked = items.filter((box) => box.checked).length;
      const stem = battery.querySelector("[data-build-battery]");
      stem.checked = ticked === items.length;
      stem.indeterminate = ticked > 0 && !stem.checked;
      battery.querySelector("[data-build-ticked]").textContent = ticked;
    }
    const settings = document.querySelector("input[name=method]:checked")?.dataset.settings.split(" ") ?? [];
    for (const field of all("[data-setting]")) field.hidden = !settings.includes(field.dataset.setting);
  }

  function publish() {
    refresh();
    const entries = all(".build-form").flatMap((form) => [...new FormData(form)]);
    const basis = entries.filter(([name]) => name === "basis").map(([, value]) => value);
    window.dash_clientside.set_props("build-form", { data: { ...Object.fromEntries(entries), basis } });
  }

  function search(words) {
    const matches = (element) => `${element.textContent} ${element.title}`.toLowerCase().includes(words);
    for (const battery of all(".battery")) {
      const whole = matches(battery.querySelector(".stem"));
      const labels = all(".items label", battery);
      for (const label of labels) label.hidden = !whole && !matches(label);
      battery.hidden = labels.every((label) => label.hidden);
      if (words && !whole) battery.querySelector("details").open = true;
    }
  }

  document.addEventListener("change", ({ target }) => {
    if (!target.closest(".build-form") || target.matches("[data-build-search]")) return;
    if (target.matches("[data-build-battery]")) {
      for (const box of itemsOf(target.closest(".battery")).filter(shown)) box.checked = target.checked;
    }
    publish();
  });
  document.addEventListener("input", ({ target }) => {
    if (target.matches("[data-build-search]")) search(target.value.trim().toLowerCase());
  });
  document.addEventListener("click", ({ target }) => {
    if (!target.matches("[data-build-all]")) return;
    const tick = Boolean(target.dataset.buildAll);
    for (const box of itemsOf(document)) if (!tick || shown(box)) box.checked = tick;
    publish();
  });
  document.addEventListener("submit", (event) => event.target.matches(".build-form") && event.preventDefault());
  document.addEventListener("segdash:markup", ({ target }) => target.querySelector(".build-form") && refresh());
})();
