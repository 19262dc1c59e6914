/** Compares two values of the state. The viewer gives keys in one order, so equal values have equal JSON. */
export function isSame(a: unknown, b: unknown): boolean {
  return a === b || JSON.stringify(a) === JSON.stringify(b);
}
