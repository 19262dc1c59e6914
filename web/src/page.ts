/** The page's elements, and the messages shown on it. */
import { signal } from "@preact/signals";

export function element<T extends HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function create<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function isCancelled(error: unknown): boolean {
  return error instanceof DOMException && error.name === "AbortError";
}

/** Says "problem", with the message as its detail, for each failure and notice. */
export const problems = new EventTarget();

export function reportProblem(message: string): void {
  problems.dispatchEvent(new CustomEvent("problem", { detail: message }));
}

/** Shows what stops the viewer altogether. */
export function showFailure(message: string): void {
  element("failure").replaceChildren(create("span", {}, message));
  document.body.dataset.phase = "failed";
  reportProblem(message);
}

export const notices = signal<string[]>([]);

/** Shows something that the viewer carries on in spite of, until it is dismissed. */
export function showNotice(message: string): void {
  notices.value = [...notices.peek().filter((shown) => shown !== message), message];
  reportProblem(message);
}

export function hideNotice(message: string): void {
  if (notices.peek().includes(message)) notices.value = notices.peek().filter((shown) => shown !== message);
}

export function showError(error: unknown): void {
  if (!isCancelled(error)) showNotice(reasonOf(error));
}

export function saveFile(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  create("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function chooseFiles(accept: string, chosen: (files: File[]) => void): void {
  const input = create("input", { type: "file", accept, multiple: true });
  input.onchange = () => chosen([...(input.files ?? [])]);
  input.click();
}

/** Whether the camera may glide. */
export function smoothly(): boolean {
  return !matchMedia("(prefers-reduced-motion: reduce)").matches;
}

/** Runs work once, soon, however often it is asked for. Go must not be called back while it is running. */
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
