// The page's one state, which is its address. Everything that changes what is shown goes through here.
//
//   claim, question, document   the text; a question beside a document is the one that it answers
//   data                        the name of the visitor's own file
//   sentence                    the chosen record of a document, from 1
//   program, program.N          an edit of the result's program, or of sentence N's; alone, a program to run
//   entity, find, from          the dialog: one entity or a search, and where its page starts

/** A longer state is kept in the tab's history alone, since browsers cut or refuse such an address. */
const ADDRESS_LENGTH = 500_000;

function address() {
  return new URLSearchParams(history.state ?? (location.hash.slice(1) || location.search));
}

function isAddressWhole() {
  return address().toString().length <= ADDRESS_LENGTH;
}

/**
 * Changes the address, and tells the page. The text goes after the "#", which no server or proxy logs.
 * @param {Record<string, string | number | null | undefined>} changes An empty value removes its name.
 * @param {{from?: URLSearchParams, replaces?: boolean}} options What to change, and whether Back passes over it.
 */
function go(changes, { from = address(), replaces = false } = {}) {
  for (const [name, value] of Object.entries(changes)) {
    if (value) from.set(name, String(value));
    else from.delete(name);
  }
  const state = from.toString();
  const url = `${location.pathname}#${state.length <= ADDRESS_LENGTH ? state : ""}`;
  if (replaces || state === address().toString()) history.replaceState(state, "", url);
  else history.pushState(state, "", url);
  dispatchEvent(new Event("popstate"));
}

/**
 * Tells whether a value differs from the last one that it was given.
 * @returns {(value: unknown) => boolean}
 */
function changeDetector() {
  let last = "";
  return (value) => {
    const before = last;
    last = JSON.stringify(value);
    return last !== before;
  };
}
