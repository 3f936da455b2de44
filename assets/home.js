/* Rename puts the keyboard in the field, once the server has sent it. */
document.addEventListener("click", ({ target }) => {
  if (!target.matches?.('#home-projects [data-action="ask-rename"]')) return;
  const list = target.closest("#home-projects");
  new MutationObserver((_, observer) => {
    observer.disconnect();
    list.querySelector('input[name="name"]')?.select();
  }).observe(list, { childList: true });
});
