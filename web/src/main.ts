import { publicApi } from "./api";
import { type App, startApp } from "./app/app";
import { type CanvasHooks, connectCanvas } from "./bridge/canvas";
import { type Core, fetchViewer, startCore } from "./bridge/core";
import { keepDevice, requestDevice, requireWebGpu } from "./bridge/device";
import { GpuHost } from "./bridge/gpu-host";
import type { Config } from "./config";
import { showControls, showNoticesAlone } from "./controls/controls";
import { watchDownload } from "./controls/progress";
import { Widget } from "./embed/widget";
import { embedded, options } from "./options";
import { connectOverlay } from "./overlay/overlay";
import { takeScreenshot } from "./overlay/screenshot";
import { coalesced, element, hideNotice, reasonOf, showFailure, showNotice } from "./page";
import { PANELS } from "./panels/panels";
import { StudyWorker } from "./study/worker";
import { t, translatePage } from "./words";
import { Files } from "./work/files";
import { Link } from "./work/link";

function applyOptions(): void {
  const { bare, theme, poster } = options;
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
  applyOptions();
  const canvas = element<HTMLCanvasElement>("globe");
  const widget = embedded ? new Widget(canvas) : undefined;
  requireWebGpu();
  await widget?.wanted.promise;

  const wasm = fetchViewer();
  if (!options.bare) wasm.then(watchDownload, () => {}); // startCore reports a failure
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
  const core = await startCore({
    wasm,
    gpu,
    config,
    files,
    onChange,
    onSubmit: () => repaint?.(),
    onFrame() {
      element("poster").hidden = true;
      app?.store.frameDrawn();
    },
    onProblem: showNotice,
    onSolved: hideNotice,
    onCrash: () => showFailure(t("The viewer has stopped. Reload the page to go on.")),
  });

  const studyWorker = new StudyWorker(() => core.get(), config, files.held);
  const link = new Link(core, files);
  const gnomon = publicApi(core, canvas, studyWorker, () =>
    takeScreenshot({ core, gnomon, config, destination: app?.destination }),
  );
  gnomon.set(config.views[0]?.state ?? {});
  await link.restore();
  if (!options.bare) {
    app = startApp(core, gnomon, config, files, studyWorker, link, PANELS);
    repaint = connectOverlay();
  }
  connectCanvas(canvas, core, canvasHooks(core, app, widget));
  if (app) showControls(); // after connectCanvas, whose key listener must run first
  window.gnomon = gnomon;
  if (!widget) link.guard();
  announce = widget ? widget.connect(gnomon, core) : () => link.changed();
  onChange();
  await keepDevice(core, gpu, device);
}

main().catch((error: unknown) => showFailure(reasonOf(error)));
