import { PassTimer } from "./pass-timer";

const ERROR_FILTERS: GPUErrorFilter[] = ["validation", "out-of-memory", "internal"];
/** A lost device's promises may reject some time before device.lost resolves. */
const LOSS_REPORTED_WITHIN_MS = 1000;

/** Gives the reason for a rejection once it is known whether the device was lost. */
async function reasonAfterLoss(device: GPUDevice, error: unknown): Promise<string> {
  await Promise.race([device.lost, new Promise((resume) => setTimeout(resume, LOSS_REPORTED_WITHIN_MS))]);
  return String(error);
}

/** The JavaScript side of internal/render/gpu: a table of WebGPU objects, and the calls that take its handles. */
export class GpuHost {
  readonly canvasFormat = navigator.gpu.getPreferredCanvasFormat();
  device!: GPUDevice;
  memory!: WebAssembly.Memory;
  /** While Go creates a pipeline, the label for it and its shader module. */
  label = "";
  /** There is none if the device has no timestamp queries. */
  timer: PassTimer | undefined;

  private readonly context: GPUCanvasContext;
  private objects: unknown[] = [];
  private freeHandles: number[] = [];
  private created: unknown;
  private canvasHandle = 0;
  private stage = 0;
  /** A frame does not wait for this. WebGPU settles it before any later report that the queue is empty. */
  private readTimes: (() => void) | undefined;
  private encoder: GPUCommandEncoder | undefined;
  /** Go calls only the methods of the kind of pass that it began. */
  private pass!: GPURenderPassEncoder & Pick<GPUComputePassEncoder, "dispatchWorkgroups">;
  private renderPass!: { colorView: number; depthView: number; stencil: number };
  private unsubmittedReads: (() => Promise<void>)[] = [];
  /** The frame's reads and error scopes. It does not count as finished until they settle. */
  private awaited: Promise<void>[] = [];
  private onError!: (message: string) => void;

  constructor(private readonly canvas: HTMLCanvasElement) {
    this.context = canvas.getContext("webgpu") as GPUCanvasContext;
  }

  /** Forgets the previous device's objects. onError is called for each error on this one, in a scope or not. */
  attach(device: GPUDevice, onError: (message: string) => void) {
    this.device = device;
    this.onError = onError;
    // Safari has no onuncapturederror. Go must not be called back while it is running.
    device.addEventListener("uncapturederror", ({ error }) => queueMicrotask(() => onError(error.message)));
    this.timer = device.features.has("timestamp-query") ? new PassTimer(device) : undefined;
    this.objects = [undefined];
    this.freeHandles = [];
    this.canvasHandle = this.keep(undefined);
    this.context.configure({ device, format: this.canvasFormat });
  }

  keep(object: unknown): number {
    const handle = this.freeHandles.pop() ?? this.objects.length;
    this.objects[handle] = object;
    return handle;
  }

  /** The device as cogentcore/webgpu is given it: each call notes what it creates, for keepCreated. */
  recordingDevice(parent: GPUDevice | GPUTexture = this.device): object {
    const recording = (_: object, method: string) => (descriptor: object) => {
      this.created = Reflect.get(parent, method).call(parent, { label: this.label, ...descriptor });
      return this.created instanceof GPUTexture ? this.recordingDevice(this.created) : this.created;
    };
    return new Proxy({}, { get: recording });
  }

  private object<T>(handle: number): T {
    return this.objects[handle] as T;
  }

  readBuffer(buffer: number, done: (bytes: Uint8Array | null) => void) {
    const source = this.object<GPUBuffer>(buffer);
    const copy = this.device.createBuffer({
      size: source.size,
      usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST,
    });
    this.commands().copyBufferToBuffer(source, 0, copy, 0, source.size);
    const { device, onError } = this;
    this.unsubmittedReads.push(async () => {
      const bytes = await copy
        .mapAsync(GPUMapMode.READ)
        .then(() => new Uint8Array(copy.getMappedRange()))
        .catch((error: unknown) => reasonAfterLoss(device, error).then(onError));
      done(bytes ?? null);
      copy.destroy();
    });
  }

  pushErrorScope() {
    for (const filter of ERROR_FILTERS) this.device.pushErrorScope(filter);
  }

  popErrorScope(done: (failed: boolean) => void) {
    const { device, onError } = this;
    const popped = ERROR_FILTERS.map(() =>
      device.popErrorScope().then(
        (error) => error?.message,
        (error: unknown) => reasonAfterLoss(device, error),
      ),
    );
    const judged = Promise.all(popped).then((messages) => {
      const message = messages.find((found) => found !== undefined);
      if (message !== undefined) onError(message);
      done(message !== undefined);
    });
    this.awaited.push(judged);
  }

  /** Settles once all that was submitted is drawn, and the last frame is read back and checked. */
  finished(): Promise<unknown> {
    const drawn = this.device.queue.onSubmittedWorkDone();
    return this.awaited.length > 0 ? Promise.allSettled([drawn, ...this.awaited.splice(0)]) : drawn;
  }

  private openRenderPass(loadOp: GPULoadOp) {
    const { colorView, depthView, stencil } = this.renderPass;
    const descriptor: GPURenderPassDescriptor = {
      colorAttachments: colorView ? [{ view: this.object(colorView), loadOp, storeOp: "store" }] : [],
      timestampWrites: this.timer?.nextPass(this.stage),
    };
    if (depthView) {
      descriptor.depthStencilAttachment = {
        view: this.object(depthView),
        depthLoadOp: loadOp,
        depthStoreOp: "store",
        depthClearValue: 0,
        stencilLoadOp: stencil ? loadOp : undefined,
        stencilStoreOp: stencil ? "store" : undefined,
      };
    }
    this.pass = this.commands().beginRenderPass(descriptor) as typeof this.pass;
  }

  private commands(): GPUCommandEncoder {
    this.encoder ??= this.device.createCommandEncoder();
    return this.encoder;
  }

  readonly imports = {
    keepCreated: () => this.keep(this.created),

    destroy: (handle: number) => {
      const object = this.objects[handle];
      if (object instanceof GPUBuffer || object instanceof GPUTexture) object.destroy();
      if (object instanceof ImageBitmap) object.close();
      this.objects[handle] = undefined;
      this.freeHandles.push(handle);
    },

    writeBuffer: (buffer: number, offset: number, data: number, size: number) =>
      this.device.queue.writeBuffer(this.object(buffer), offset, this.memory.buffer, data >>> 0, size),

    writeTexture: (handle: number, mipLevel: number, data: number, size: number) => {
      const texture = this.object<GPUTexture>(handle);
      const width = Math.max(texture.width >> mipLevel, 1);
      const height = Math.max(texture.height >> mipLevel, 1);
      const texels = new Uint8Array(this.memory.buffer, data >>> 0, size);
      this.device.queue.writeTexture({ texture, mipLevel }, texels, { bytesPerRow: size / height }, [width, height]);
    },

    copyExternalImage: (image: number, texture: number) => {
      const source = this.object<ImageBitmap>(image);
      const destination = { texture: this.object<GPUTexture>(texture), premultipliedAlpha: true };
      this.device.queue.copyExternalImageToTexture({ source }, destination, [source.width, source.height]);
    },

    canvasView: (width: number, height: number) => {
      if (this.canvas.width !== width) this.canvas.width = width;
      if (this.canvas.height !== height) this.canvas.height = height;
      this.objects[this.canvasHandle] = this.context.getCurrentTexture().createView();
      return this.canvasHandle;
    },

    beginRenderPass: (colorView: number, depthView: number, stencil: number) => {
      this.renderPass = { colorView, depthView, stencil };
      this.openRenderPass("clear");
    },

    resumeRenderPass: () => this.openRenderPass("load"),

    beginComputePass: () => {
      const timestampWrites = this.timer?.nextPass(this.stage);
      this.pass = this.commands().beginComputePass({ timestampWrites }) as unknown as typeof this.pass;
    },

    setViewport: (width: number, height: number) => this.pass.setViewport(0, 0, width, height, 0, 1),
    setScissor: (left: number, top: number, width: number, height: number) =>
      this.pass.setScissorRect(left, top, width, height),
    setPipeline: (pipeline: number) => this.pass.setPipeline(this.object(pipeline)),
    setBindGroup: (index: number, group: number) => this.pass.setBindGroup(index, this.object(group)),
    setVertexBuffer: (slot: number, buffer: number) => this.pass.setVertexBuffer(slot, this.object(buffer)),
    setIndexBuffer: (buffer: number, indexBytes: number) =>
      this.pass.setIndexBuffer(this.object(buffer), indexBytes === 2 ? "uint16" : "uint32"),
    draw: (vertexCount: number) => this.pass.draw(vertexCount),
    drawFrom: (vertexCount: number, firstVertex: number) => this.pass.draw(vertexCount, 1, firstVertex),
    drawIndexed: (indices: number, instances: number, firstIndex: number, base: number, firstInstance: number) =>
      this.pass.drawIndexed(indices, instances, firstIndex, base, firstInstance),
    dispatch: (x: number, y: number, z: number) => this.pass.dispatchWorkgroups(x, y, z),
    end: () => this.pass.end(),
    clearBuffer: (buffer: number) => this.commands().clearBuffer(this.object(buffer)),
    copyBuffer: (from: number, to: number, bytes: number) =>
      this.commands().copyBufferToBuffer(this.object(from), 0, this.object(to), 0, bytes),

    beginStage: (stage: number) => {
      this.stage = stage;
    },

    endStages: () => {
      this.readTimes = this.timer?.endFrame(this.commands());
    },

    submit: () => {
      if (this.encoder) this.device.queue.submit([this.encoder.finish()]);
      this.encoder = undefined;
      this.readTimes?.();
      this.readTimes = undefined;
      for (const read of this.unsubmittedReads.splice(0)) this.awaited.push(read());
    },
  };
}
