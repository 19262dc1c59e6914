/** A frame with more passes than this is not timed. */
const MAX_PASSES = 256;
const PASS_BYTES = 2 * BigUint64Array.BYTES_PER_ELEMENT;

/** Times a frame's passes with timestamp queries. While one frame's times are on their way back, no other is timed. */
export class PassTimer {
  /** The milliseconds in each gpu.Stage of the last frame that was timed. */
  stageMs: number[] = [];

  private readonly querySet: GPUQuerySet;
  private readonly resolved: GPUBuffer;
  private readonly readable: GPUBuffer;
  /** The stage of each pass of this frame, or nothing if the frame is not timed. */
  private stages: number[] | undefined = [];
  private isReading = false;

  constructor(device: GPUDevice) {
    const size = MAX_PASSES * PASS_BYTES;
    this.querySet = device.createQuerySet({ type: "timestamp", count: 2 * MAX_PASSES });
    this.resolved = device.createBuffer({ size, usage: GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC });
    this.readable = device.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
  }

  /** Returns the timestampWrites of the next pass. */
  nextPass(stage: number): GPURenderPassTimestampWrites | undefined {
    if (this.stages?.length === MAX_PASSES) this.stages = undefined;
    if (!this.stages) return undefined;
    const end = 2 * this.stages.push(stage);
    return { querySet: this.querySet, beginningOfPassWriteIndex: end - 2, endOfPassWriteIndex: end - 1 };
  }

  /** If the frame was timed, returns the function that reads its times once it has been submitted. */
  endFrame(encoder: GPUCommandEncoder): (() => void) | undefined {
    const { stages } = this;
    this.isReading ||= stages !== undefined;
    this.stages = this.isReading ? undefined : [];
    if (!stages) return undefined;
    encoder.resolveQuerySet(this.querySet, 0, 2 * stages.length, this.resolved, 0);
    encoder.copyBufferToBuffer(this.resolved, 0, this.readable, 0, stages.length * PASS_BYTES);
    // Only a lost device rejects, and its timer is not used again.
    return () => this.read(stages).catch(() => {});
  }

  private async read(stages: number[]) {
    await this.readable.mapAsync(GPUMapMode.READ);
    const timesNs = new BigUint64Array(this.readable.getMappedRange());
    this.stageMs = Array(Math.max(...stages) + 1).fill(0);
    // A GPU may start a pass before it has ended the last, and that time must not count twice.
    let lastEndNs = 0n;
    stages.forEach((stage, pass) => {
      const [startNs = 0n, endNs = 0n] = timesNs.subarray(2 * pass);
      const passMs = Math.min(Number(endNs - startNs), Number(endNs - lastEndNs)) / 1e6;
      this.stageMs[stage] = (this.stageMs[stage] ?? 0) + Math.max(passMs, 0);
      lastEndNs = endNs;
    });
    this.readable.unmap();
    this.isReading = false;
    this.stages = [];
  }
}
