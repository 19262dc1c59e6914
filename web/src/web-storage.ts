/** Uses localStorage or sessionStorage. A browser may deny a page either, or have no room in it; that gives null. */
export function tryStorage<T>(use: () => T): T | null {
  try {
    return use();
  } catch {
    return null;
  }
}
