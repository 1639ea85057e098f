// The timeline's calendar. A day or a month sets the range of dates, and again clears it.

const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

/** Connects it to the list's form, and returns the function that marks what is in the range. */
export function connectCalendar(calendar, form, onChange) {
  const { from, to } = form.elements;
  const buttons = [...calendar.querySelectorAll("button")];
  const rangeOf = ({ dataset }) => [dataset.day ?? dataset.from, dataset.day ?? dataset.to];

  calendar.addEventListener("click", ({ target }) => {
    if (!target.matches("button")) return;
    const [first, last] = rangeOf(target);
    const isChosen = from.value === first && to.value === last;
    from.value = isChosen ? "" : first;
    to.value = isChosen ? "" : last;
    onChange();
  });
  // It is one stop for the Tab key, however many days it has.
  calendar.addEventListener("keydown", (event) => {
    const next = buttons[buttons.indexOf(event.target) + STEPS[event.key]];
    if (!next) return;
    event.preventDefault();
    for (const button of buttons) button.tabIndex = button === next ? 0 : -1;
    next.focus();
  });

  return () => {
    for (const button of buttons) {
      const [first, last] = rangeOf(button);
      const isInside = first >= from.value && last <= (to.value || last);
      button.setAttribute("aria-pressed", Boolean(from.value || to.value) && isInside);
    }
  };
}
