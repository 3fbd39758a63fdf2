// The parameters in the page's address, which make a view into a link.

export const linkParameter = (name) => new URLSearchParams(location.search).get(name);

// Sets parameters, or with null removes them, without adding a step to the history.
export function replaceLinkParameters(values) {
  const address = new URL(location.href);
  for (const [name, value] of Object.entries(values)) {
    if (value === null) address.searchParams.delete(name);
    else address.searchParams.set(name, value);
  }
  history.replaceState(history.state, "", address.href.replaceAll("%2C", ","));
}

// The same, and the page runs again. Streamlit keeps its own copy of the parameters until it hears of a change.
export function setLinkParameters(values) {
  replaceLinkParameters(values);
  dispatchEvent(new PopStateEvent("popstate"));
}

// Goes to another view of the app without a reload, as one step of the history.
export function followLink(link, values) {
  const address = new URL(link);
  for (const [name, value] of Object.entries(values)) address.searchParams.set(name, value);
  if (address.href !== location.href) history.pushState({}, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}
