/* Keeps the URL and the page in step.
   A new page, project or run sets the "route" store, which lays a page out. Any other change sets only
   that page's "address" store. */
(function () {
  "use strict";
  const segdash = (window.segdash = window.segdash || {});
  const clientside = (window.dash_clientside = window.dash_clientside || {});
  let laidOut = null;
  let changes = 0;

  function here() {
    const query = Object.fromEntries(new URLSearchParams(location.search));
    return { path: location.pathname, query, width: window.innerWidth, change: ++changes };
  }

  function identity(address) {
    return `${address.path}?${address.query.run || ""}`;
  }

  function follow(reload) {
    const address = here();
    const same = reload !== true && identity(address) === laidOut;
    if (!same) laidOut = null;
    clientside.set_props(same ? "address" : "route", { data: address });
  }

  function visit(href, { reload = false, replace = false } = {}) {
    const target = new URL(href, location.href);
    if (target.origin !== location.origin) return;
    history[replace || target.href === location.href ? "replaceState" : "pushState"](null, "", target);
    follow(reload);
  }

  function withQuery(href, query) {
    const target = new URL(href, location.href);
    for (const [key, value] of Object.entries(query)) {
      if (value === null || value === "") target.searchParams.delete(key);
      else target.searchParams.set(key, value);
    }
    return target.href;
  }

  segdash.visit = visit;
  segdash.go = (query, options) => visit(withQuery(location.href, query), options);
  segdash.query = (key) => new URLSearchParams(location.search).get(key);

  /* A link marked data-view leads to the run and cut on screen, however they have changed. */
  function aim(event) {
    const link = event.target.closest?.("a[data-view]");
    if (link) link.href = withQuery(link.href, { run: segdash.query("run"), cut: segdash.query("cut") });
  }
  for (const type of ["pointerover", "focusin", "click"]) document.addEventListener(type, aim, true);

  document.addEventListener("click", (event) => {
    const link = event.target.closest?.("a[data-link]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    visit(link.href);
  });

  window.addEventListener("popstate", follow);
  /* dcc.Link announces its jumps with this event. */
  window.addEventListener("_dashprivate_pushstate", follow);

  let width = window.innerWidth;
  let resizing;
  window.addEventListener("resize", () => {
    clearTimeout(resizing);
    resizing = setTimeout(() => {
      if (laidOut && Math.abs(window.innerWidth - width) > 40) {
        width = window.innerWidth;
        follow();
      }
    }, 200);
  });

  clientside.navigation = {
    start: here,
    navigate(order) {
      visit(order.href, order);
      window.dispatchEvent(new Event("segdash:navigated"));
    },
    /* The server may have filled in the run. */
    arrived(arrival) {
      if (arrival.path !== location.pathname) return;
      if (arrival.run) history.replaceState(null, "", withQuery(location.href, { run: arrival.run }));
      laidOut = identity(here());
      document.title = arrival.title;
      window.scrollTo(0, 0);
    },
  };
})();
