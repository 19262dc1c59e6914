import { useLayoutEffect, useRef } from "preact/hooks";
import { app } from "../app/app";
import { t } from "../words";
import { IconButton } from "./button";
import type { Parent } from "./parts";

export function clearDialog() {
  app.dialog.value = null;
}

/** A modal dialog, for `app.dialog`. */
export function Dialog({ title, class: kind = "", children }: Parent & { title: string; class?: string }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  // The close event comes a frame late, and by then another dialog may have been opened.
  const close = () => {
    dialog.current?.close();
    clearDialog();
  };
  return (
    <dialog
      ref={dialog}
      class={`card ${kind}`}
      aria-label={title}
      onCancel={close}
      onClose={({ currentTarget }) => currentTarget.isConnected && clearDialog()}
    >
      <div class="head">
        <h2>{title}</h2>
        <IconButton icon="close" label={t("Close")} onPress={close} />
      </div>
      <div class="body">{children}</div>
    </dialog>
  );
}

export function Dialogs() {
  return app.dialog.value;
}
