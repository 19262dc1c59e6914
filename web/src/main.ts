import { publicApi } from "./api";
import { App } from "./app/app";
import { type CanvasHooks, connectCanvas } from "./bridge/canvas";
import type { Core } from "./bridge/core";
import { keepDevice, requestDevice, requireWebGpu } from "./bridge/device";
import { GpuHost } from "./bridge/gpu-host";
import { fetchViewer, startViewer } from "./bridge/viewer";
import type { Config } from "./config";
import { showControls, showNoticesAlone } from "./controls/controls";
import { watchDownload } from "./controls/progress";
import { Widget } from "./embed/widget";
import { embedded, type Options, readOptions } from "./options";
import { coalesced, element, hideNotice, reasonOf, showFailure, showNotice } from "./page";
import { PANELS } from "./panels/panels";
import { connectOverlay } from "./picture/overlay";
import { pictureOf } from "./picture/picture";
import { Caster } from "./study/caster";
import { t, translatePage } from "./words";
import { Files } from "./work/files";
import { Link } from "./work/link";

function dressPage({ bare, theme, poster }: Options): void {
  translatePage();
  document.body.classList.toggle("bare", bare);
  document.documentElement.style.colorScheme = theme ?? "";
  if (poster) Object.assign(element("poster"), { src: poster, hidden: false });
  showNoticesAlone();
}

function canvasHooks(core: Core, app: App | undefined, widget: Widget | undefined): CanvasHooks {
  return {
    ignores(event) {
      if (widget?.ignores(event)) return true;
      app?.player.interrupt();
      return false;
    },
    grab: (point) => app?.grab(point),
    click(point) {
      widget?.clicked(point, core.groundAt(...point));
      app?.click(point);
    },
  };
}

async function main(): Promise<void> {
  const options = readOptions();
  dressPage(options);
  const canvas = element<HTMLCanvasElement>("globe");
  const widget = embedded ? new Widget(canvas) : undefined;
  requireWebGpu();
  await widget?.inView;

  const wasm = fetchViewer();
  if (!options.bare) wasm.then(watchDownload, () => {}); // startViewer reports a failure
  const [device, config] = await Promise.all([
    requestDevice(),
    fetch("config.json", { cache: "no-cache" }).then((response): Promise<Config> => response.json()),
  ]);
  const gpu = new GpuHost(canvas);
  const files = new Files();
  let app: App | undefined;
  let repaint: (() => void) | undefined;
  let announce: (() => void) | undefined;
  const onChange = coalesced(() => {
    app?.store.refresh();
    announce?.();
  });
  const core = await startViewer(
    { wasm, gpu, config, files },
    {
      onChange,
      onSubmit: () => repaint?.(),
      onFrame() {
        element("poster").hidden = true;
        app?.store.frameDrawn();
      },
      onProblem: showNotice,
      onSolved: hideNotice,
      onCrash: () => showFailure(t("The viewer has stopped. Reload the page to go on.")),
    },
  );

  const caster = new Caster(() => core.get(), config, files.held);
  const link = new Link(core, files);
  const gnomon = publicApi(core, canvas, caster, () => pictureOf({ core, gnomon, config, visited: app?.visited }));
  gnomon.set(config.views[0]?.state ?? {});
  await link.restore();
  if (!options.bare) {
    app = new App({ core, gnomon, config, options, files, caster, link }, PANELS);
    repaint = connectOverlay(app);
  }
  connectCanvas(canvas, core, canvasHooks(core, app, widget));
  if (app) showControls(app); // after the canvas, which has the first say on a key
  window.gnomon = gnomon;
  if (!widget) link.guard();
  announce = widget ? widget.connect(gnomon, core) : () => link.changed();
  onChange();
  await keepDevice(core, gpu, device);
}

main().catch((error: unknown) => showFailure(reasonOf(error)));
