// Paper cannot be clicked, so every section opens for printing.
let closed = [];
addEventListener("beforeprint", () => {
  closed = [...document.querySelectorAll("main > section > :not(dialog) details:not([open]), main > section > details:not([open])")];
  closed.forEach((each) => (each.open = true));
});
addEventListener("afterprint", () => closed.forEach((each) => (each.open = false)));

if (answers.length) startItems();
if (byId("grid")) startGrid();
