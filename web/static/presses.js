// A form that is pressed twice is sent once. Otherwise a double click would save a paper and unsave it,
// import a file twice, or answer a deletion with "There is no such page".

// A form whose answer is a download leaves the page where it is, so the wait has to end by itself.
const waitForAnswer = 5000;

let sending;

// A field that is named "method" hides the form's property of that name.
const posts = (form) => form?.matches("[method=post]");

document.addEventListener("click", (event) => {
  const isSecondClick = event.detail > 1 && posts(event.target.closest("button")?.form);
  // Quick presses of Undo are meant: each goes one step further back.
  if (isSecondClick && !event.target.closest("#toast")) event.preventDefault();
});

// On the window, this runs after the listeners that send a form in place.
addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (event.defaultPrevented || !posts(form)) return;
  if (sending?.form === form && sending.submitter === submitter && event.timeStamp < sending.at + waitForAnswer) return event.preventDefault();
  sending = { form, submitter, at: event.timeStamp };
});

// The Back button may bring the page back just as it was left.
addEventListener("pageshow", () => (sending = undefined));
