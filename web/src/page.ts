/** The page's elements, and the messages shown on it. */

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

/** Shows what stops the viewer altogether. */
export function showFailure(message: string): void {
  element("failure").textContent = message;
  document.body.dataset.phase = "failed";
}

/** Shows something that the viewer carries on in spite of, until it is dismissed. */
export function showNotice(message: string): void {
  const notice = document.createElement("button");
  notice.textContent = message;
  notice.title = "Dismiss";
  notice.onclick = () => notice.remove();
  element("notices").append(notice);
}
