// Light or dark. The reader's choice is for all pages, and so is not in the address.

const KEY = "quern-theme";
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const { style } = document.documentElement;

/** @param {(storage: Storage) => void} use */
function withStorage(use) {
  try {
    use(localStorage);
  } catch {
    // A sandboxed frame, as on many build servers, has none.
  }
}

/** @param {() => void} redraw Canvases do not follow by themselves. @returns {() => void} Switches. */
export function startTheme(redraw) {
  withStorage((storage) => (style.colorScheme = storage.getItem(KEY) ?? ""));
  prefersDark.addEventListener("change", redraw);
  return () => {
    const isDark = style.colorScheme ? style.colorScheme === "dark" : prefersDark.matches;
    style.colorScheme = isDark ? "light" : "dark";
    withStorage((storage) => storage.setItem(KEY, style.colorScheme));
    redraw();
  };
}
