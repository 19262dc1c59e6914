/** The page's elements, and the messages shown on it. */
import { signal } from "@preact/signals";

export function element<T extends HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export const globe = element<HTMLCanvasElement>("globe");

/** Whether the page is a widget, for another site's frame. */
export const embedded = "embed" in document.body.dataset;

export function create<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
): HTMLElementTagNameMap[Tag] {
  return Object.assign(document.createElement(tag), properties);
}

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function isCancelled(error: unknown): boolean {
  return error instanceof DOMException && error.name === "AbortError";
}

/** A widget sets this, to tell its host of each failure and notice. */
export const problems: { report?(message: string): void } = {};

/** Shows a fatal error. */
export function showFailure(message: string) {
  element("failure").replaceChildren(create("span", { textContent: message }));
  document.body.dataset.phase = "failed";
  problems.report?.(message);
}

export const notices = signal<string[]>([]);

/** Shows a problem that is not fatal, until it is dismissed. */
export function showNotice(message: string) {
  notices.value = [...notices.peek().filter((shown) => shown !== message), message];
  problems.report?.(message);
}

export function hideNotice(message: string) {
  if (notices.peek().includes(message)) notices.value = notices.peek().filter((shown) => shown !== message);
}

export function showError(error: unknown) {
  if (!isCancelled(error)) showNotice(reasonOf(error));
}

export function saveFile(name: string, content: Blob) {
  const href = URL.createObjectURL(content);
  create("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function chooseFiles(accept: string, chosen: (files: File[]) => void) {
  const input = create("input", { type: "file", accept, multiple: true });
  input.onchange = () => chosen([...(input.files ?? [])]);
  input.click();
}

/** Whether the camera may glide. */
export function smoothly(): boolean {
  return !matchMedia("(prefers-reduced-motion: reduce)").matches;
}

/**
 * Returns a function that runs `work` once in a microtask, however often it is called. Go's callbacks use it, since
 * Go must not be re-entered.
 */
export function coalesced(work: () => void): () => void {
  let due = false;
  return () => {
    if (due) return;
    due = true;
    queueMicrotask(() => {
      due = false;
      work();
    });
  };
}
