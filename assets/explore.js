/* Another page of the cross-tabs starts at its top. */
document.addEventListener("click", ({ target }) => {
  if (target.closest?.(".explore .paging button")) document.querySelector(".explore-details").scrollTo(0, 0);
});
