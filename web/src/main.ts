import { publicApi } from "./api";
import { connectCanvas } from "./canvas";
import { BUILD_QUERY, type Config } from "./config";
import { connectControls } from "./controls";
import { startCore } from "./core";
import { keepDevice, requestDevice, requireWebGpu } from "./device";
import { connectDrop } from "./drop";
import { GpuHost } from "./gpu-host";
import { connectLab, type Lab } from "./lab/lab";
import { linkKeeper, readLink } from "./link";
import { ModelReader } from "./models";
import { element, showFailure, showNotice } from "./page";

/** Runs work once, soon, however often it is asked for. Go must not be called back while it is running. */
function coalesced(work: () => void): () => void {
  let due = false;
  return () => {
    if (due) return;
    due = true;
    queueMicrotask(() => {
      due = false;
      work();
    });
  };
}

async function main(): Promise<void> {
  const parameters = new URLSearchParams(location.search);
  const ui = parameters.get("ui") ?? "1";
  document.body.classList.toggle("bare", ui === "0");
  if (ui !== "0" && ui !== "1") showNotice("The link's “ui” was ignored: ui must be 0 or 1.");
  requireWebGpu();

  const wasm = fetch(`viewer.wasm${BUILD_QUERY}`);
  const [device, config] = await Promise.all([
    requestDevice(),
    fetch("config.json", { cache: "no-cache" }).then((response): Promise<Config> => response.json()),
  ]);
  const canvas = element<HTMLCanvasElement>("globe");
  const gpu = new GpuHost(canvas);
  const listeners: (() => void)[] = [];
  const onChange = coalesced(() => {
    for (const listener of listeners) listener();
  });
  const onCrash = () => showFailure("The viewer has stopped. Reload the page to go on.");
  const models = new ModelReader();
  let lab: Lab | undefined;
  const core = await startCore({
    wasm,
    gpu,
    config,
    fetchModel: (url) => models.read(url),
    onChange,
    onFrame: () => lab?.frameFinished(),
    onProblem: showNotice,
    onCrash,
  });

  const gnomon = publicApi(core, canvas);
  gnomon.set(config.views[0]?.state ?? {});
  core.applyParameters(readLink(parameters)).forEach(showNotice);
  listeners.push(linkKeeper(core));
  if (ui !== "0") {
    lab = connectLab(gnomon, core);
    listeners.push(connectControls(gnomon, config), lab.stateChanged);
  }
  onChange();
  connectCanvas(canvas, core);
  connectDrop(canvas, core, gnomon, models);
  window.gnomon = gnomon;
  await keepDevice(core, gpu, device);
}

main().catch((error: unknown) => showFailure(error instanceof Error ? error.message : String(error)));
