/** The tool bar, and the one panel that is open. */
import { useLayoutEffect, useRef } from "preact/hooks";
import { app } from "../app/app";
import { controls } from "../options";
import { element, globe } from "../page";
import type { Panel } from "../panels/panel";
import { Button, IconButton } from "../ui/button";
import { Icon, type IconName } from "../ui/icon";
import { t } from "../words";
import { openShare } from "./share";

function ToolButton({ icon, label, ...rest }: Parameters<typeof Button>[0] & { icon: IconName; label: string }) {
  return (
    <Button title={label} {...rest}>
      <Icon name={icon} />
      <span>{label}</span>
    </Button>
  );
}

export function Tools() {
  const open = app.panel.value;
  const button = ({ name, title, icon }: Panel) =>
    icon && (
      <ToolButton
        key={name}
        id={`${name}-button`}
        icon={icon}
        label={title}
        aria-expanded={open?.name === name}
        aria-controls={open?.name === name ? name : undefined}
        onPress={() => app.open(open?.name === name ? undefined : name)}
      />
    );
  const share = controls.has("share") && <ToolButton icon="share" label={t("Share")} onPress={openShare} />;
  return (
    <nav id="tools" class="card" aria-label={t("Tools")} hidden={!share && app.panels.length === 0}>
      {app.panels.filter(({ name }) => name !== "menu").map(button)}
      {share}
      {app.panels.filter(({ name }) => name === "menu").map(button)}
    </nav>
  );
}

export function closePanel() {
  const name = app.panel.value?.name;
  if (name && element(name).contains(document.activeElement)) (element(`${name}-button`) ?? globe).focus();
  app.open();
}

function OpenPanel({ panel: { name, title, Body }, takesFocus }: { panel: Panel; takesFocus: boolean }) {
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => {
    if (takesFocus) heading.current?.focus();
  }, []);
  return (
    <section id={name} class="panel card" aria-labelledby={`${name}-title`}>
      <div class="head">
        <h2 id={`${name}-title`} tabIndex={-1} ref={heading}>
          {title}
        </h2>
        <IconButton icon="close" label={t("Close")} onPress={closePanel} />
      </div>
      <div class="body">
        <Body />
      </div>
    </section>
  );
}

export function Panels() {
  const panel = app.panel.value;
  // A panel that was opened by a click on the globe, a drop or a link does not take the keyboard focus.
  const takesFocus = element("controls").contains(document.activeElement);
  return (
    <div id="panels" class="chrome">
      {panel && <OpenPanel key={panel.name} panel={panel} takesFocus={takesFocus} />}
    </div>
  );
}
