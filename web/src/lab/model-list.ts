import { create } from "../page";
import type { Model } from "../state";
import { type Input, numberInput, selectInput, type Value } from "./inputs";
import type { Apply } from "./lab";

/** Returns the controls of each model. */
export function modelList(models: Model[], apply: Apply): HTMLElement[] {
  return models.map((model, index) => {
    const name = model.url.startsWith("data:") ? "Model" : model.url.replace(/\?.*/, "").replace(/.*\//, "");
    const field = (
      label: string,
      key: "heading" | "scale" | "above" | "shadows",
      make: (change: (value: Value) => void) => Input,
    ) => {
      const input = make((value) => apply({ models: models.with(index, { ...model, [key]: value }) }));
      input.show(model[key]);
      return create("label", {}, label, ...input.parts);
    };
    const number = (change: (value: Value) => void) => numberInput({}, change);
    const remove = create(
      "button",
      { ariaLabel: `Remove ${name}`, onclick: () => apply({ models: models.toSpliced(index, 1) }) },
      "Remove",
    );
    return create(
      "li",
      {},
      create("b", {}, name),
      remove,
      field("Heading", "heading", number),
      field("Scale", "scale", number),
      field("Above", "above", number),
      field("Shadows", "shadows", (change) => selectInput(["both", "cast", "receive", "none"], change)),
    );
  });
}
