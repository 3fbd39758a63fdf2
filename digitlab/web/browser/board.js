// Paints each model's row from the readings that the pad announces.

const percent = (share) => (share > 0.995 && share < 1 ? ">99%" : `${Math.round(100 * share)}%`);

function paintRow(row, answer, labAnswer) {
  const { output } = row.dataset;
  const [digit, detail] = row.querySelector(".dl-says").children;
  const bars = row.querySelectorAll(".dl-bars i");
  const format = output === "probabilities" ? percent : (number) => number.toFixed(2);
  digit.textContent = answer?.digit ?? "";
  detail.textContent = answer ? format(answer.value ?? answer.scores[answer.digit]) : "";
  row.classList.toggle("dl-disagrees", Boolean(answer && labAnswer && String(answer.digit) !== labAnswer));
  row.classList.toggle("dl-silent", !answer);
  if (output === "value") {
    bars[0].style.left = `${10 * Math.min(Math.max(answer?.value ?? 0, 0), 9) + 5}%`;
    return;
  }
  // Scores are not probabilities: they can pass 1 or fall below 0, so they hang from a zero line.
  const full = output === "scores" && answer ? Math.max(1, ...answer.scores.map(Math.abs)) : 1;
  bars.forEach((bar, n) => {
    const score = answer?.scores[n] ?? 0;
    bar.style.transform = `scaleY(${score / full})`;
    bar.parentElement.title = answer ? `${n}: ${format(score)}` : "";
  });
}

export default function ({ parentElement, data, setTriggerValue }) {
  const board = parentElement.querySelector(".dl-board");
  if (board.rowsHtml !== data) board.innerHTML = board.rowsHtml = data;
  const rows = [...board.querySelectorAll("[data-model]")];
  for (const row of rows) row.style.setProperty("--colour", row.querySelector(".dl-model i").style.background);

  let outdated = false;
  const paint = ({ detail: { reading, shown, strokes } }) => {
    for (const row of rows) paintRow(row, shown.models[row.dataset.model], shown.text);
    board.dataset.reading = JSON.stringify(reading, (key, value) => (key === "inputs" ? undefined : value));
    board.dataset.strokes = strokes;
    // A model was trained, hidden or deleted since these rows were made.
    const ids = Object.keys(shown.models).sort().join();
    if (ids && !outdated && ids !== rows.map((row) => row.dataset.model).sort().join()) {
      outdated = true;
      setTriggerValue("outdated", true);
    }
  };
  board.stopper?.abort();
  board.stopper = new AbortController();
  document.addEventListener("digitlab:reading", paint, { signal: board.stopper.signal });
  document.dispatchEvent(new Event("digitlab:board"));
  return () => board.stopper.abort();
}
