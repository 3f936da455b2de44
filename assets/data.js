/* The Data page's grid: its two drawn cells, the search, and the links that show rows. */
(function () {
  "use strict";
  const h = window.React.createElement;
  const clientside = (window.dash_clientside = window.dash_clientside || {});
  const cells = (window.dashAgGridComponentFunctions = window.dashAgGridComponentFunctions || {});
  const grid = () => window.dash_ag_grid.getApiAsync("data-grid");

  cells.VariableLabel = function ({ data }) {
    const inBattery = data.battery && data.item !== data.label;
    return h(
      "div",
      { className: "data-label" },
      inBattery && h("span", { className: "stem" }, data.battery),
      h("span", { className: inBattery ? "item" : "whole" }, inBattery ? data.item : data.label),
    );
  };

  cells.Distribution = function ({ data }) {
    const described = { role: "img", "aria-label": data.shape };
    if (!data.bars.length) return null;
    if (data.kind === "yes/no") {
      const share = `${Math.round(100 * data.bars[1])}%`;
      const bar = h("span", { className: "track" }, h("span", { style: { width: share } }));
      return h("div", { className: "data-share", ...described }, bar, share);
    }
    const tallest = Math.max(...data.bars) || 1;
    const bars = data.bars.map((share, key) => h("span", { key, style: { height: `${(100 * share) / tallest}%` } }));
    return h("div", { className: "data-bars", ...described }, bars);
  };

  clientside.data = {
    search(words) {
      grid().then((api) => api.setGridOption("quickFilterText", words || ""));
    },
    /* The server needs only the names, not the rows. */
    names: (rows) => (Array.isArray(rows) ? rows.map((row) => row.name) : []),
  };

  document.addEventListener("click", async ({ target }) => {
    const names = target.closest?.("[data-show]")?.dataset.show.split("\n");
    if (!names) return;
    const api = await grid();
    const nodes = names.map((name) => api.getRowNode(name)).filter(Boolean);
    clientside.set_props("data-search", { value: "" });
    api.setGridOption("quickFilterText", "");
    api.deselectAll();
    api.setNodesSelected({ nodes, newValue: true });
    if (nodes.length) api.ensureNodeVisible(nodes[0], "top");
    document.querySelector(".data-work").scrollIntoView();
  });
})();
