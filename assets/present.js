/* Presentation mode: full screen, the stage's scale, and the keys that turn slides. */
(function () {
  "use strict";
  const STAGE_WIDTH = 1366;

  function scale() {
    document.documentElement.style.setProperty("--stage-scale", window.innerWidth / STAGE_WIDTH);
  }
  scale();
  window.addEventListener("resize", scale);

  document.addEventListener("click", ({ target }) => {
    /* A browser may refuse; the stage then fills the window instead. */
    if (target.closest("[data-full-screen]")) document.documentElement.requestFullscreen?.().catch(() => {});
    if (target.closest("[data-leave]") && document.fullscreenElement) document.exitFullscreen();
  });

  document.addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey || event.target.closest("textarea, input[type=text]")) return;
    const control = document.querySelector(`[data-slide~="${CSS.escape(event.key)}"]`);
    if (!control) return;
    event.preventDefault();
    control.click();
  });
})();
