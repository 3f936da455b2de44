window.dash_clientside = Object.assign(window.dash_clientside || {}, {
  deliver: {
    download(href) {
      if (href) Object.assign(document.createElement("a"), { href, download: "" }).click();
    },
  },
});
