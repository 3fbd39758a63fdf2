// On a narrow screen the menu covers the page. Streamlit closes it after a tap only if the browser calls
// itself a phone, which tablets, folding phones and "desktop site" modes do not.

const OPEN_MENU = '[data-testid="stSidebar"][data-collapsed="false"]';

function closeMenu() {
  document.querySelector(`${OPEN_MENU} [data-testid="stSidebarCollapseButton"] button`)?.click();
}

document.addEventListener("click", (event) => {
  if (event.target.closest('[data-testid="stSidebarNavLink"]')) setTimeout(closeMenu); // after Streamlit's turn
});
