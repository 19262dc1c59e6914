import type { NamedView } from "./config";
import { create, element } from "./page";
import type { Gnomon } from "./state";

/** Wires up the search for places. It asks only when the form is sent, which is kind to the public service. */
export function connectSearch(gnomon: Gnomon): void {
  const [form, words, found] = [
    element<HTMLFormElement>("search"),
    element<HTMLInputElement>("words"),
    element("found"),
  ];
  const say = (text: string) => found.replaceChildren(create("p", {}, text));
  const offer = ({ name, state }: NamedView) => {
    const onclick = () => {
      gnomon.set(state);
      found.replaceChildren();
    };
    return create("button", { type: "button", onclick }, name);
  };
  let latest = 0;
  form.hidden = false;
  words.oninput = () => found.replaceChildren();
  form.onsubmit = async (event) => {
    event.preventDefault();
    const mine = ++latest;
    say("Searching…");
    const views = await fetch(`search?${new URLSearchParams({ q: words.value })}`)
      .then((response): Promise<NamedView[]> => response.json())
      .catch(() => null);
    if (mine !== latest) return;
    if (!views) say("The search service did not answer. Try again soon.");
    else if (views.length === 0) say("No such place was found.");
    else found.replaceChildren(...views.map(offer));
  };
}
