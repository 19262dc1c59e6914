// Undo and redo as pure functions, against a plain list of states. No browser is needed.

import { expect, test } from "@playwright/test";
import fc from "fast-check";
import { afterRedo, afterUndo, NO_HISTORY, recorded } from "../web/src/work/history.ts";

const edit = fc.record({
  fields: fc.dictionary(fc.constantFrom("a", "b", "c"), fc.nat(9), { minKeys: 1 }),
  gesture: fc.constantFrom(undefined, "drag", "typing"),
});

test("undo and redo walk the states that each gesture left", () => {
  const property = fc.property(fc.array(fc.oneof(edit, fc.constantFrom("undo", "redo")), { size: "+1" }), (acts) => {
    let state = { a: 0, b: 0, c: 0 };
    let history = NO_HISTORY;
    const model = { states: [state], at: 0, gesture: undefined };
    const set = (fields) => {
      const replaced = Object.fromEntries(Object.keys(fields).map((name) => [name, state[name]]));
      state = { ...state, ...fields };
      return { fields: replaced, selection: null };
    };
    for (const act of acts) {
      if (act.fields) {
        const next = { ...model.states[model.at], ...act.fields };
        if (!act.gesture || act.gesture !== model.gesture) model.at++;
        model.states = [...model.states.slice(0, model.at), next];
        model.gesture = act.gesture;
        history = recorded(history, set(act.fields), act.gesture);
      } else {
        const [steps, after, way] = act === "undo" ? [history.done, afterUndo, -1] : [history.undone, afterRedo, 1];
        if (model.states[model.at + way]) Object.assign(model, { at: model.at + way, gesture: undefined });
        if (steps.length > 0) history = after(history, set(steps.at(-1).fields));
      }
      expect(state).toEqual(model.states[model.at]);
    }
  });
  fc.assert(property, { seed: 12 });
});
