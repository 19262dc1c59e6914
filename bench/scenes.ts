/** The path of an earlier build's binary, to time in the same run. */
export const BEFORE = process.env.GNOMON_BEFORE;

const scene = (name, site, [lon, lat, height, heading, pitch], [azimuth, elevation]) => ({
  name,
  site,
  state: { camera: { lon, lat, height, heading, pitch }, sun: { azimuth, elevation } },
});

/** Views of the demo, each with the folder of the heights under it. */
export const SCENES = [
  scene("ridges", "langtang/13", [85.515, 28.005, 5000, 36, -8], [250, 6]),
  scene("mountains from above", "langtang/13", [85.47, 28.11, 22000, 0, -90], [250, 12]),
  scene("roofs", "haight/15", [-122.4415, 37.7722, 230, 228, -20], [130, 18]),
  scene("street", "haight/15", [-122.4469, 37.76998, 84.4, 261, 0], [170, 35]),
];

export function queryOf({ camera, sun }) {
  return `ui=0&camera=${Object.values(camera)}&sun=${Object.values(sun)}`;
}

export function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** The median time of a frame, GPU work included, while the camera turns or the sun moves, or both. */
export async function frameMs(page, viewerName, state, moving = ["camera", "sun"]) {
  const times = await page.evaluate(
    async ([name, { camera, sun, view }, moving]) => {
      const times = [];
      for (let frame = 0; frame < 8; frame++) {
        const [start, step] = [performance.now(), frame % 3];
        window[name].set({
          camera: { ...camera, heading: camera.heading + (moving.includes("camera") ? step / 5 : 0) },
          sun: { ...sun, azimuth: sun.azimuth + (moving.includes("sun") ? step : 0) },
          view,
        });
        window[name].draw();
        await window[name].idle();
        times.push(performance.now() - start);
      }
      return times;
    },
    [viewerName, state, moving],
  );
  return median(times.slice(3)); // the first visit to each pose may load tiles
}

/** Runs in the page: empties WebGPU's calls whose names match, so that what is timed is the caller. */
export function stubWebGpu(pattern) {
  const pass = Object.create(GPURenderPassEncoder.prototype);
  const results = {
    beginRenderPass: pass,
    beginComputePass: Object.create(GPUComputePassEncoder.prototype),
    createCommandEncoder: Object.create(GPUCommandEncoder.prototype),
    getCurrentTexture: { createView() {} },
  };
  const classes = [
    GPURenderPassEncoder,
    GPUComputePassEncoder,
    GPUCommandEncoder,
    GPUQueue,
    GPUDevice,
    GPUCanvasContext,
  ];
  for (const { prototype } of classes) {
    for (const name of Object.keys(prototype).filter((key) => new RegExp(`^(${pattern})$`).test(key))) {
      const result = results[name];
      prototype[name] = () => result;
    }
  }
}
