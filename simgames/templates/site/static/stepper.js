// A stepper that needs no Python. It knows no game: it shows frames that were drawn when the site was built.
const phone = matchMedia("(max-width: 600px)");
const CONTROLS = `
  <button type="button">First</button><button type="button">Back</button><button type="button" class="next">Next</button>
  <button type="button">Last</button><button type="button" aria-pressed="false">Autoplay</button>
  <label><span></span><input type="range" min="0"></label>`;

function stepperOf({ unit, start, milliseconds, isCutShort, pieces, wide, narrow }) {
  const stepper = document.createElement("div");
  stepper.className = `stepper ${narrow ? "fits" : "scrolls"}`;
  stepper.innerHTML = `<div class="controls">${CONTROLS}</div><div class="picture" tabindex="0"></div><p role="status"></p>`;
  const [first, back, next, last, autoplay] = stepper.querySelectorAll("button");
  const [slider, label, picture, status] = ["input", "span", ".picture", "p"].map(part => stepper.querySelector(part));
  const end = wide.length - 1;
  let step = start;
  let clock;

  function draw() {
    const frames = narrow && phone.matches ? narrow : wide;
    picture.innerHTML = frames[step].map(number => pieces[number]).join("");
    slider.value = step;
    label.textContent = `${unit} ${step}`;
  }

  function show(wanted) {
    step = Math.max(0, Math.min(wanted, end));
    draw();
    const isAtTheCut = isCutShort && step === end;
    status.className = isAtTheCut || (phone.matches && !narrow) ? "" : "visually-hidden"; // a phone cuts a wide picture off
    status.textContent = isAtTheCut ? "The book stops here. Run the page to go on." : picture.firstChild.getAttribute("aria-label");
  }

  function play(isOn) {
    clearInterval(clock);
    autoplay.setAttribute("aria-pressed", isOn);
    if (isOn) clock = setInterval(() => (step < end ? show(step + 1) : play(false)), milliseconds);
  }

  function goTo(wanted) {
    play(false);
    show(wanted);
  }

  slider.max = end;
  slider.oninput = () => goTo(slider.valueAsNumber);
  first.onclick = () => goTo(0);
  back.onclick = () => goTo(step - 1);
  next.onclick = () => goTo(step + 1);
  last.onclick = () => goTo(end);
  autoplay.onclick = () => {
    const isOn = autoplay.getAttribute("aria-pressed") === "false";
    if (isOn) show(step < end ? step + 1 : 0);
    play(isOn);
  };
  phone.addEventListener("change", draw);
  draw();
  return stepper;
}

// The note follows the saved picture. If the frames cannot be fetched, both stay as they are.
async function bringToLife(note) {
  const stepper = stepperOf(await (await fetch(note.dataset.frames)).json());
  let output = note.previousElementSibling;
  while (!output.querySelector("img")) output = output.previousElementSibling;
  output.replaceWith(stepper);
  note.remove();
  dispatchEvent(new Event("stepperadded"));
}

const whenNear = new IntersectionObserver(entries => {
  for (const { target } of entries.filter(entry => entry.isIntersecting)) {
    whenNear.unobserve(target);
    bringToLife(target);
  }
}, { rootMargin: "2500px" });
for (const note of document.querySelectorAll("[data-frames]")) whenNear.observe(note);

const inThePage = document.querySelector("script.frames");
if (inThePage) document.querySelector(".first-game").replaceWith(stepperOf(JSON.parse(inThePage.textContent)));
