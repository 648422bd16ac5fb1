// Starts the page. Each part shows what the address says, and leaves alone what has not changed.

function followAddress() {
  const state = address();
  for (const render of [renderData, renderForm, renderResult, renderDialog]) render(state);
}

addEventListener("popstate", followAddress);
followAddress();
// The form works without examples, and tells of a server that is down when it is used.
offerExamples().catch(() => {});
