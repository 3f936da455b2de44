/* Sends edits of the segmentation one after another. Dash would drop the first of two that come close
   together, such as a new name and the click that leaves its field. */
(function () {
  "use strict";
  const PATIENCE_MS = 4000;
  const editor = String(crypto.getRandomValues(new Uint32Array(2)));
  const waiting = [];
  let timer = null;

  function sendNext() {
    clearTimeout(timer);
    timer = waiting.length ? setTimeout(sendNext, PATIENCE_MS) : null;
    if (timer) window.dash_clientside.set_props("edit", { data: { ...waiting.shift(), editor } });
  }

  window.segdash.edit = (detail) => {
    waiting.push(detail);
    if (timer === null) sendNext();
  };
  /* The server answers every edit with the address to show. */
  window.addEventListener("segdash:navigated", sendNext);
})();
