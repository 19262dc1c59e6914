import type { App } from "../app";
import { button, Fields, grid, iconButton, note, row } from "../controls/fields";
import * as format from "../format";
import { create } from "../page";
import { t } from "../words";
import type { Editor } from "./editor";

/** A list of all that can be chosen, for what is hidden, out of view or reached by keyboard. */
export function chooser(app: App, editor: Editor): HTMLElement {
  const select = create("select", {});
  const whole = create("label", { className: "field" }, create("span", {}, t("Edit")), select);
  select.onchange = () => {
    const [list, index] = select.value.split(" ") as ["buildings", string] | ["plan"] | [""];
    editor.choose(list === "" ? undefined : list === "plan" ? list : { list, index: Number(index) });
  };
  let plan = app.state.plan?.url;
  let modelCount = app.state.models.length;
  app.watch(() => {
    const { buildings, trees, models, edits, plan: present } = app.state;
    const names = {
      buildings: buildings.map(({ name }, i) => name || t("Building {n}", { n: i + 1 })),
      trees: trees.map(({ name }, i) => name || t("Tree {n}", { n: i + 1 })),
      models: models.map(({ url }) => format.fileName(url)),
      edits: edits.map((_, i) => t("Existing building {n}", { n: i + 1 })),
    };
    const options = Object.entries(names).flatMap(([list, texts]) =>
      texts.map((text, i) => new Option(text, `${list} ${i}`)),
    );
    if (present) options.push(new Option(t("Site plan"), "plan"));
    whole.hidden = options.length === 0;
    select.replaceChildren(new Option("", ""), ...options);
    select.value = editor.key;
    // A model that is not shown cannot be clicked.
    const hasNewModel = models.length === modelCount + 1;
    modelCount = models.length;
    if (hasNewModel) editor.choose({ list: "models", index: models.length - 1 });
    if (present?.url === plan) return;
    plan = present?.url;
    if (plan) editor.choose("plan");
  });
  if (plan) editor.choose("plan");
  return whole;
}

/** The fields of whatever is chosen. */
export function propertiesPart(app: App, editor: Editor): Node[] {
  const fields = new Fields(app);
  const [building, tree, model, edit] = [
    () => editor.entry("buildings"),
    () => editor.entry("trees"),
    () => editor.entry("models"),
    () => editor.entry("edits"),
  ];
  const sloping = () => (building()?.roof === "flat" ? undefined : building());
  const existing = () => edit() ?? editor.existing;
  const roofs = { flat: t("Flat"), shed: t("Shed"), gable: t("Gable") };
  const [name, height] = [t("Name"), t("Height (m)")];
  const nudges = (
    [
      [t("Move west"), "←", -1, 0],
      [t("Move north"), "↑", 0, 1],
      [t("Move south"), "↓", 0, -1],
      [t("Move east"), "→", 1, 0],
    ] as const
  ).map(([label, arrow, eastM, northM]) =>
    Object.assign(
      button(arrow, () => editor.nudge(eastM, northM), "round"),
      { ariaLabel: label, title: label },
    ),
  );
  const turnRoof = () => {
    const chosen = building();
    if (!chosen) return;
    const heading = chosen.roofHeading ?? app.core.roofHeading(app.state.buildings.indexOf(chosen));
    editor.change("buildings", { roofHeading: (heading + 90) % 360 });
  };
  return [
    grid(
      fields.text(
        name,
        "text",
        () => building()?.name,
        (name) => editor.change("buildings", { name }),
      ),
      fields.number(
        height,
        [0.1, 2000],
        () => building()?.height,
        (height) => editor.change("buildings", { height }),
      ),
      fields.choice(
        t("Roof"),
        roofs,
        () => building()?.roof,
        (roof) => editor.change("buildings", { roof }),
      ),
      fields.number(
        t("Roof height (m)"),
        [0, 2000],
        () => sloping()?.roofHeight,
        (roofHeight) => editor.change("buildings", { roofHeight }),
      ),

      fields.text(
        name,
        "text",
        () => tree()?.name,
        (name) => editor.change("trees", { name }),
      ),
      fields.number(
        height,
        [0.5, 150],
        () => tree()?.height,
        (height) => editor.change("trees", { height }),
      ),
      fields.number(
        t("Width (m)"),
        [0.5, 100],
        () => tree()?.width,
        (width) => editor.change("trees", { width }),
      ),

      fields.number(
        t("Heading (°)"),
        [-360, 360],
        () => model()?.heading,
        (heading) => editor.change("models", { heading }),
      ),
      fields.number(
        t("Scale"),
        [1e-4, 1e4],
        () => model()?.scale,
        (scale) => editor.change("models", { scale }),
        "1",
      ),
      fields.choice(
        t("Up axis"),
        { y: "Y", z: "Z" },
        () => model()?.up,
        (up) => editor.change("models", { up }),
      ),
      fields.choice(
        t("Origin"),
        { auto: t("Auto"), file: t("File"), base: t("Base") },
        () => model()?.origin,
        (origin) => editor.change("models", { origin }),
      ),
      fields.number(
        t("Raised (m)"),
        [-1000, 1000],
        () => model()?.above,
        (above) => editor.change("models", { above }),
      ),
      fields.choice(
        t("Shadows"),
        { both: t("Cast and receive"), cast: t("Cast"), receive: t("Receive"), none: t("None") },
        () => model()?.shadows,
        (shadows) => editor.change("models", { shadows }),
      ),
      fields.flag(
        t("Already built"),
        () => model()?.existing,
        (existing) => editor.change("models", { existing }),
      ),

      fields.number(
        t("True height (m)"),
        [0.1, 2000],
        () => edit()?.height ?? editor.existing?.height,
        (height) => editor.changeExisting({ height }),
      ),
      fields.flag(
        t("Pull it down"),
        () => existing() && Boolean(edit()?.hidden),
        (hidden) => editor.changeExisting({ hidden }),
      ),

      fields.number(
        t("Width (m)"),
        [1, 5000],
        () => editor.plan?.width,
        (width) => app.edit({ plan: { width } }),
      ),
      fields.number(
        t("Heading (°)"),
        [-360, 360],
        () => editor.plan?.heading,
        (heading) => app.edit({ plan: { heading } }),
      ),
      fields.number(
        t("Opacity"),
        [0, 1],
        () => editor.plan?.opacity,
        (opacity) => app.edit({ plan: { opacity } }),
      ),
    ),
    fields.when(
      () => editor.existing?.guessed && !edit()?.height,
      note(t("The data has no height for this building, so it is a guess.")),
    ),
    row(
      ...nudges.map((nudge) => fields.when(() => editor.movable, nudge)),
      fields.when(sloping, button(t("Turn the roof"), turnRoof)),
      fields.when(
        () => editor.movable,
        iconButton("bin", t("Delete"), () => editor.remove()),
      ),
      fields.when(
        edit,
        button(t("Restore"), () => editor.remove()),
      ),
    ),
    fields.when(
      () => !editor.movable && !existing(),
      note(
        t(
          "Click a building to change its height or pull it down. Drop GeoJSON, a glTF model or a picture of a site plan on the ground.",
        ),
      ),
    ),
  ];
}
