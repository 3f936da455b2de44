/* The Describe page: the banner's search, the targeting chart's lists, and where the body is scrolled to. */
(function () {
  "use strict";
  const toTop = () => document.getElementById("describe-body")?.scrollTo(0, 0);
  let pause;

  document.addEventListener("input", ({ target }) => {
    if (target.id !== "banner-search") return;
    clearTimeout(pause);
    pause = setTimeout(() => {
      if (!document.getElementById("banner-search")) return;
      window.segdash.go({ search: target.value, from: null }, { replace: true });
      toTop();
    }, 200);
  });

  document.addEventListener("click", ({ target }) => {
    if (target.closest?.("#describe-tabs button, #describe-controls button:not([data-key=plain])")) toTop();
    const question = target.closest?.("#describe-html tbody[data-action]");
    if (question || target.closest?.("#describe-dock [data-action=close]")) markCharted(question);
  });

  function fillMeasures({ target: list }) {
    if (!list.matches?.("select[data-unfilled]")) return;
    delete list.dataset.unfilled;
    const chosen = list.value;
    if (chosen) list.replaceChildren();
    for (const [label, options] of JSON.parse(document.getElementById("targeting-measures").dataset.groups)) {
      const group = Object.assign(document.createElement("optgroup"), { label });
      for (const [key, title] of options) group.append(new Option(title, key));
      list.append(group);
    }
    list.value = chosen;
  }
  for (const type of ["pointerdown", "focusin"]) document.addEventListener(type, fillMeasures);

  /* The chart opens beside the table and narrows it, which must not push the clicked question out of view. */
  const reveal = () => document.querySelector(".is-charted")?.scrollIntoView({ block: "nearest", inline: "start" });
  const resizing = new ResizeObserver(reveal);
  function markCharted(question) {
    document.querySelector(".is-charted")?.classList.remove("is-charted");
    resizing.disconnect();
    if (!question) return;
    question.classList.add("is-charted");
    question.style.scrollMarginTop = `${question.closest("table").tHead.offsetHeight}px`;
    resizing.observe(document.getElementById("describe-body"));
  }
})();
