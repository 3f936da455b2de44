/* Runs before Dash's polyfill, and afterwards puts back the functions that it replaces. Its stand-ins are slow,
   and plotly calls them for every point. */
(function () {
  "use strict";
  const numbers = { parseFloat, parseInt };
  const { trim } = String.prototype;
  document.addEventListener("DOMContentLoaded", () => {
    Object.assign(window, numbers);
    Object.assign(Number, numbers);
    Object.assign(String.prototype, { trim });
  });
})();
