/* The Describe page: the banner's search follows the typing, and a new tab or search starts at the top. */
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
