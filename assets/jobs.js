window.dash_clientside = window.dash_clientside || {};

window.dash_clientside.jobs = {
  // Dash drops an answer that a newer request overtakes, so a slow server would never be heard.
  // Ask again only once answered, or after a while in case the request was lost.
  tick(_, asked, answered) {
    const waiting = asked && asked !== answered && Date.now() - asked < 3000;
    // The timer idles until the answer says how soon to ask again.
    return waiting ? window.dash_clientside.no_update : [Date.now(), 1000];
  },
};
