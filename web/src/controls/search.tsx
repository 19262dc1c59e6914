import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { app } from "../app/app";
import * as destination from "../app/destination";
import { globe } from "../page";
import { Button } from "../ui/button";
import { t, translated } from "../words";
import { find, type SearchResult } from "./find";

interface Suggestions {
  places: SearchResult[];
  /** The index of the one that the arrow keys have reached, or -1. */
  active: number;
  remark: string;
}

const NO_SUGGESTIONS: Suggestions = { places: [], active: -1, remark: "" };

function stepped({ places, active }: Suggestions, step: number): number {
  const from = active < 0 && step < 0 ? 0 : active;
  return (from + step + places.length) % places.length;
}

function Search() {
  /** With nothing typed, the field shows the name of the place that was found, while that is in view. */
  const typed = useSignal<string>();
  const suggestions = useSignal(NO_SUGGESTIONS);
  const latest = useRef(0);
  const words = typed.value ?? destination.place.value?.name ?? "";
  const { places, active, remark } = suggestions.value;

  const dismiss = () => {
    latest.current++;
    suggestions.value = NO_SUGGESTIONS;
  };
  const go = (place: SearchResult) => {
    dismiss();
    typed.value = undefined;
    app.visit(place);
    globe.focus({ focusVisible: false } as FocusOptions);
  };
  const ask = async (text: string, sent: boolean) => {
    const mine = ++latest.current;
    suggestions.value = { places, active: -1, remark: sent ? t("Searching…") : "" };
    const [found, ifNone] = await find(text.trim(), sent);
    if (mine !== latest.current) return;
    const [first] = found;
    if (sent && first?.sure) return go(first);
    const advice = first ? t("Choose one of these.") : ifNone;
    suggestions.value = { places: found, active: -1, remark: sent ? advice : "" };
  };
  const type = (text: string) => {
    typed.value = text;
    ask(text, false);
  };
  const press = (event: KeyboardEvent) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") dismiss();
    if (!step || places.length === 0) return;
    event.preventDefault();
    suggestions.value = { ...suggestions.value, active: stepped(suggestions.value, step) };
  };
  const submit = (event: Event) => {
    event.preventDefault();
    const chosen = places[active] ?? (typed.value === undefined ? destination.place.value : undefined);
    if (chosen) go({ detail: "", sure: true, ...chosen });
    else ask(words, true);
  };

  return (
    <form id="search" class="card" onSubmit={submit}>
      <input
        id="words"
        type="search"
        // biome-ignore lint/a11y/noRedundantRoles: its list is not a datalist, which is only named for Preact's types
        role="combobox"
        list={undefined}
        required
        autocomplete="off"
        enterkeyhint="search"
        placeholder={t("Place or coordinates")}
        aria-label={t("Search for a place")}
        aria-autocomplete="list"
        aria-controls="found"
        aria-expanded={places.length > 0}
        aria-activedescendant={active < 0 ? undefined : `found-${active}`}
        value={words}
        onInput={({ currentTarget }) => type(currentTarget.value)}
        onKeyDown={press}
        onBlur={dismiss}
      />
      <div
        id="found"
        role="listbox"
        aria-label={t("Places")}
        hidden={places.length === 0}
        onPointerDown={(event) => event.preventDefault() /* the field keeps the focus */}
      >
        {places.map((place, index) => (
          // biome-ignore lint/a11y: the field keeps the focus and takes the keys, as a combobox does
          <div id={`found-${index}`} role="option" aria-selected={index === active} onClick={() => go(place)}>
            {place.name} <small>{place.detail}</small>
          </div>
        ))}
      </div>
      <p id="search-remark" role="status">
        {remark}
      </p>
    </form>
  );
}

/** The search, and a button for each of the views that the server offers. */
export function SearchBar() {
  return (
    <div id="finder">
      <Search />
      <nav id="views" aria-label={t("Views")}>
        {app.config.views.map(({ name, state }) => (
          <Button key={name} onPress={() => app.showView(state)}>
            {translated(name)}
          </Button>
        ))}
      </nav>
    </div>
  );
}
