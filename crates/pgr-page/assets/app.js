// Starts the page. Each part shows what the address says, and leaves alone what has not changed.

function followAddress() {
  const state = address();
  for (const render of [renderData, renderForm, renderResult, renderDialog]) render(state);
}

addEventListener("popstate", followAddress);
followAddress();
