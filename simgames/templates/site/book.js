// What the theme leaves undone for people who use a keyboard or a screen reader.
addEventListener("load", () => {
  for (const button of document.querySelectorAll(".search-button-field")) button.removeAttribute("aria-label"); // it hid the words
  for (const box of document.querySelectorAll(".formula, .wide, .cell_output .output, .cell_output pre")) {
    if (box.scrollWidth > box.clientWidth) box.tabIndex = 0; // so that the arrow keys can scroll it
  }
});
