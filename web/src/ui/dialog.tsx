import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { App } from "../app/app";
import { t } from "../words";
import { IconButton } from "./button";

interface DialogProps {
  app: App;
  title: string;
  class?: string;
  children: ComponentChildren;
}

/** A modal dialog, for `app.dialog`. */
export function Dialog({ app, title, class: kind = "", children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const forget = () => {
    app.dialog.value = null;
  };
  // Its close event comes a frame late, by when the next dialog may be wanted.
  const close = () => {
    dialog.current?.close();
    forget();
  };
  return (
    <dialog
      ref={dialog}
      class={`card ${kind}`}
      aria-label={title}
      onCancel={close}
      onClose={({ currentTarget }) => currentTarget.isConnected && forget()}
    >
      <div class="head">
        <h2>{title}</h2>
        <IconButton icon="close" label={t("Close")} onPress={close} />
      </div>
      <div class="body">{children}</div>
    </dialog>
  );
}

export function Dialogs({ app }: { app: App }) {
  return <>{app.dialog.value}</>;
}
