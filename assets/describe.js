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
    if (target.closest?.("#describe-tabs button, #describe-controls button:not([data-key=index])")) toTop();
  });
})();
