import { PNG } from "pngjs";

export class Picture {
  constructor(file) {
    const { width, height, data } = PNG.sync.read(file);
    Object.assign(this, { width, height, data });
  }

  rgb(x, y) {
    if (!(x >= 0 && y >= 0 && x < this.width && y < this.height)) throw new Error(`${x}, ${y} is off the picture`);
    const at = 4 * (Math.floor(y) * this.width + Math.floor(x));
    return [...this.data.subarray(at, at + 3)];
  }

  /** What a pixel of a mask says. */
  kind(x, y) {
    const [red, , blue] = this.rgb(x, y);
    if (blue - red > 128) return "sky";
    return red > 127 ? "lit" : "shaded";
  }

  count(matches) {
    let count = 0;
    for (let y = 0; y < this.height; y++) for (let x = 0; x < this.width; x++) count += Number(matches(x, y));
    return count;
  }

  /** The number of pixels that differ from another picture's by more than a tolerance. */
  differences(other, tolerance = 0) {
    return this.count((x, y) =>
      this.rgb(x, y).some((value, band) => Math.abs(value - other.rgb(x, y)[band]) > tolerance),
    );
  }

  colours() {
    return new Set(new Uint32Array(new Uint8Array(this.data).buffer)).size;
  }
}
