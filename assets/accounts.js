/* A link in a read-only field is selected on a click, ready to be copied. */
document.addEventListener("click", ({ target }) => target.matches?.(".link-to-copy") && target.select());

/* Once a session or a guest link has ended, a reload leads to the sign-in page, and from there back here. */
new PerformanceObserver((list) => {
  if (list.getEntries().some((entry) => entry.responseStatus === 401)) window.location.reload();
}).observe({ type: "resource" });

document.addEventListener("click", ({ target }) => {
  if (!target.closest?.(".account-menu summary")) document.querySelector(".account-menu")?.removeAttribute("open");
});
