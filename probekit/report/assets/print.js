// Paper gets every word with its plot, whatever is closed or searched for on the screen.

// In pixels at the screen's size of type: the width of A4 or Letter, in the smaller type of print.
const PAPER_WIDTH = 940;
let openedToPrint = [];

addEventListener("beforeprint", () => {
  openedToPrint = all(document, "details:not([open])");
  for (const details of openedToPrint) details.open = true;
  // The event "toggle" would come only after the page has been printed.
  for (const word of all(document, ".word")) word.dispatchEvent(new Event("printing"));
  fitTables(all(document, ".scroll"), () => PAPER_WIDTH);
});

addEventListener("afterprint", () => {
  for (const details of openedToPrint.splice(0)) details.open = false;
  fitTables(all(document, ".scroll"));
});
