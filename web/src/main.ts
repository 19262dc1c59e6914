import { publicApi } from "./api";
import { type App, startApp } from "./app/app";
import { measureCanvas } from "./bridge/canvas";
import { fetchViewer, startCore } from "./bridge/core";
import { keepDevice, requestDevice, requireWebGpu } from "./bridge/device";
import { GpuHost } from "./bridge/gpu-host";
import type { Config } from "./config";
import { showControls, showNoticesAlone } from "./controls/controls";
import { watchDownload } from "./controls/progress";
import { Widget } from "./embed/widget";
import { connectInput } from "./input";
import { bare, poster, theme } from "./options";
import { connectOverlay } from "./overlay/overlay";
import { coalesced, element, embedded, globe, hideNotice, reasonOf, showFailure, showNotice } from "./page";
import { PANELS } from "./panels/panels";
import { StudyWorker } from "./study/worker";
import { t, translatePage } from "./words";
import { Link } from "./work/link";

function applyOptions() {
  translatePage();
  document.body.classList.toggle("bare", bare);
  document.documentElement.style.colorScheme = theme ?? "";
  if (poster) Object.assign(element("poster"), { src: poster, hidden: false });
  showNoticesAlone();
}

async function main() {
  applyOptions();
  const widget = embedded ? new Widget() : undefined;
  requireWebGpu();
  await widget?.wanted.promise;

  const wasm = fetchViewer();
  if (!bare) wasm.then(watchDownload, () => {}); // startCore reports a failure
  const [device, config] = await Promise.all([
    requestDevice(),
    fetch("config.json", { cache: "no-cache" }).then((response): Promise<Config> => response.json()),
  ]);
  const gpu = new GpuHost(globe);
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

  const studyWorker = new StudyWorker(() => core.get(), config);
  const link = new Link(core);
  const gnomon = publicApi(core, config, studyWorker);
  gnomon.set(config.views[0]?.state ?? {});
  await link.restore();
  if (!bare) {
    app = startApp(core, gnomon, config, studyWorker, link, PANELS);
    repaint = connectOverlay();
  }
  measureCanvas(core);
  new ResizeObserver(() => measureCanvas(core)).observe(globe);
  connectInput(core, app, widget);
  if (app) showControls(); // after connectInput, whose key listener must run first
  window.gnomon = gnomon;
  if (!widget) link.guard();
  announce = widget ? widget.connect(gnomon, core) : () => link.changed();
  onChange();
  await keepDevice(core, gpu, device);
}

main().catch((error: unknown) => showFailure(reasonOf(error)));
