import { publicApi } from "./api";
import { App } from "./app";
import { connectCanvas } from "./canvas";
import { BUILD_QUERY, type Config } from "./config";
import { connectControls } from "./controls/controls";
import { pictureOf } from "./controls/picture";
import { watchDownload } from "./controls/status";
import { startCore } from "./core";
import { keepDevice, requestDevice, requireWebGpu } from "./device";
import { Widget } from "./embed/widget";
import { GpuHost } from "./gpu-host";
import { embedded, readOptions } from "./options";
import { coalesced, element, hideNotice, reasonOf, showFailure, showNotice } from "./page";
import { Caster } from "./study/caster";
import { t, translatePage } from "./words";
import { Files } from "./work/files";
import { Link } from "./work/link";

async function main(): Promise<void> {
  translatePage();
  const options = readOptions();
  document.body.classList.toggle("bare", options.bare);
  document.documentElement.style.colorScheme = options.theme ?? "";
  if (options.poster) Object.assign(element("poster"), { src: options.poster, hidden: false });
  const canvas = element<HTMLCanvasElement>("globe");
  const widget = embedded ? new Widget(canvas) : undefined;
  requireWebGpu();
  await widget?.inView;

  const wasm = fetch(`viewer.wasm${BUILD_QUERY}`);
  if (!options.bare) wasm.then(watchDownload, () => {}); // startCore reports a failure
  const [device, config] = await Promise.all([
    requestDevice(),
    fetch("config.json", { cache: "no-cache" }).then((response): Promise<Config> => response.json()),
  ]);
  const [gpu, files] = [new GpuHost(canvas), new Files()];
  let app: App | undefined;
  let repaint: (() => void) | undefined;
  let announce: (() => void) | undefined;
  const onChange = coalesced(() => {
    app?.changed();
    announce?.();
  });
  const core = await startCore({
    wasm,
    gpu,
    config,
    fetchModel: (url, zUp, centred) => files.reader.run("model", { url, zUp, centred }).catch(reasonOf),
    fetchPlan: (url) => files.plan(url),
    onChange,
    onSubmit: () => repaint?.(),
    onFrame() {
      element("poster").hidden = true;
      for (const watcher of app?.frameWatchers ?? []) watcher();
    },
    onProblem: showNotice,
    onSolved: hideNotice,
    onCrash: () => showFailure(t("The viewer has stopped. Reload the page to go on.")),
  });

  const [caster, link] = [new Caster(core, config, files.held), new Link(core, files)];
  const gnomon = publicApi(core, canvas, caster, () => pictureOf({ core, gnomon, config, visited: app?.visited }));
  gnomon.set(config.views[0]?.state ?? {});
  await link.restore();
  if (!options.bare) {
    app = new App(core, gnomon, config, options, files, caster, link);
    repaint = connectControls(app);
  }
  connectCanvas(canvas, core, {
    ignores: (event) => widget?.ignores(event) ?? false,
    grab: (point) => app?.grab?.(point),
    click(point) {
      widget?.clicked(point, core.groundAt(...point));
      app?.click(point);
    },
  });
  window.gnomon = gnomon;
  announce = widget ? widget.connect(gnomon, core) : () => link.changed();
  onChange();
  await keepDevice(core, gpu, device);
}

main().catch((error: unknown) => showFailure(reasonOf(error)));
