// A marking page: keep what is typed in this browser, and save it as rows in the form of decisions.csv.
const { exercise, question } = document.querySelector("main").dataset;
const marker = document.getElementById("marker");
const progress = document.getElementById("progress");
const answers = [...document.querySelectorAll("article")].map((article) => ({
  student: article.dataset.student,
  version: article.dataset.version,
  mark: article.querySelector("input"),
  comment: article.querySelector("textarea"),
}));
const filledIn = () => answers.filter((answer) => answer.mark.value || answer.comment.value.trim());
let isSaved = true;

function showProgress() {
  const marked = answers.filter((answer) => answer.mark.value).length;
  progress.textContent = `You have marked ${marked} of ${answers.length}.${isSaved ? "" : " Not saved yet."}`;
}

function remember(field, key) {
  // A private window may refuse to store anything. The page still works there, until it is closed.
  try {
    field.value = localStorage.getItem(key) ?? "";
  } catch {}
  field.addEventListener("input", () => {
    isSaved = false;
    showProgress();
    try {
      localStorage.setItem(key, field.value);
    } catch {}
  });
}

function csvCell(text) {
  const guarded = /^\s*[-=+@]/.test(text) ? `'${text}` : text; // or a spreadsheet would run it as a formula
  return `"${guarded.replaceAll('"', '""')}"`;
}

function save() {
  const fields = [marker, ...answers.map((answer) => answer.mark)];
  if (!fields.every((field) => field.reportValidity())) return;
  const name = marker.value.trim();
  const now = String(Math.floor(Date.now() / 1000));
  const rows = [["exercise", "decision", "student", "question", "value", "reason", "marker", "saved", "version"]];
  for (const { student, mark, comment, version } of filledIn()) {
    rows.push([exercise, "mark", student, question, mark.value, comment.value.trim(), name, now, version]);
  }
  const text = "\ufeff" + rows.map((row) => row.map(csvCell).join(",") + "\r\n").join("");
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  link.download = `${exercise}-${question}-${name}.csv`;
  link.click();
  isSaved = true;
  showProgress();
}

remember(marker, "simgames marker");
for (const answer of answers) {
  const key = ["simgames", exercise, question, answer.student, answer.version].join(" ");
  remember(answer.mark, `${key} mark`);
  remember(answer.comment, `${key} comment`);
  answer.mark.addEventListener("wheel", () => answer.mark.blur()); // scrolling must not change a mark
}
document.getElementById("save").addEventListener("click", save);
addEventListener("beforeunload", (event) => isSaved || event.preventDefault());
showProgress();
