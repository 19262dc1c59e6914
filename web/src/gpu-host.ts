/** The JavaScript side of internal/gpu: a table of WebGPU objects, and the calls that take its handles. */
export class GpuHost {
  readonly canvasFormat = navigator.gpu.getPreferredCanvasFormat();
  device!: GPUDevice;
  memory!: WebAssembly.Memory;

  private readonly context: GPUCanvasContext;
  private objects: unknown[] = [];
  private freeHandles: number[] = [];
  private canvasHandle = 0;
  private encoder: GPUCommandEncoder | undefined;
  private pass!: GPURenderPassEncoder;

  constructor(private readonly canvas: HTMLCanvasElement) {
    this.context = canvas.getContext("webgpu") as GPUCanvasContext;
  }

  /** Forgets every object of the device before. */
  attach(device: GPUDevice): void {
    this.device = device;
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

  object<T>(handle: number): T {
    return this.objects[handle] as T;
  }

  destroy(handle: number): void {
    if (handle === 0) return;
    const object = this.objects[handle];
    if (object instanceof GPUBuffer || object instanceof GPUTexture) object.destroy();
    if (object instanceof ImageBitmap) object.close();
    this.objects[handle] = undefined;
    this.freeHandles.push(handle);
  }

  copyExternalImageToTexture(image: number, texture: number): void {
    const source = this.object<ImageBitmap>(image);
    const destination = { texture: this.object<GPUTexture>(texture) };
    this.device.queue.copyExternalImageToTexture({ source }, destination, [source.width, source.height]);
  }

  readonly imports = {
    writeBuffer: (buffer: number, offset: number, data: number, size: number): void =>
      this.device.queue.writeBuffer(this.object(buffer), offset, this.memory.buffer, data >>> 0, size),

    writeTexture: (texture: number, width: number, height: number, data: number, size: number): void =>
      this.device.queue.writeTexture(
        { texture: this.object(texture) },
        new Uint8Array(this.memory.buffer, data >>> 0, size),
        { bytesPerRow: size / height },
        [width, height],
      ),

    canvasView: (width: number, height: number): number => {
      if (this.canvas.width !== width) this.canvas.width = width;
      if (this.canvas.height !== height) this.canvas.height = height;
      this.objects[this.canvasHandle] = this.context.getCurrentTexture().createView();
      return this.canvasHandle;
    },

    beginRenderPass: (colorView: number, depthView: number): void => {
      const descriptor: GPURenderPassDescriptor = {
        colorAttachments: colorView ? [{ view: this.object(colorView), loadOp: "clear", storeOp: "store" }] : [],
      };
      if (depthView) {
        descriptor.depthStencilAttachment = {
          view: this.object(depthView),
          depthLoadOp: "clear",
          depthStoreOp: "store",
          depthClearValue: 0,
        };
      }
      this.encoder ??= this.device.createCommandEncoder();
      this.pass = this.encoder.beginRenderPass(descriptor);
    },

    setViewport: (width: number, height: number): void => this.pass.setViewport(0, 0, width, height, 0, 1),
    setPipeline: (pipeline: number): void => this.pass.setPipeline(this.object(pipeline)),
    setBindGroup: (index: number, group: number): void => this.pass.setBindGroup(index, this.object(group)),
    setVertexBuffer: (slot: number, buffer: number): void => this.pass.setVertexBuffer(slot, this.object(buffer)),
    setIndexBuffer: (buffer: number, indexBytes: number): void =>
      this.pass.setIndexBuffer(this.object(buffer), indexBytes === 2 ? "uint16" : "uint32"),
    draw: (vertexCount: number): void => this.pass.draw(vertexCount),
    drawIndexed: (indexCount: number, firstIndex: number, baseVertex: number, firstInstance: number): void =>
      this.pass.drawIndexed(indexCount, 1, firstIndex, baseVertex, firstInstance),
    end: (): void => this.pass.end(),

    submit: (): void => {
      if (this.encoder) this.device.queue.submit([this.encoder.finish()]);
      this.encoder = undefined;
    },
  };
}
