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

  /** The percentage of a mask's pixels, sky and border apart, whose value neither they nor a neighbour have in a true mask. */
  wrongPercent(truth, fromRow = 1) {
    const inside = (x, y) => x > 0 && y >= fromRow && x < this.width - 1 && y < this.height - 1;
    const judged = (x, y) => inside(x, y) && truth.kind(x, y) !== "sky";
    const matched = (x, y) =>
      [-1, 0, 1].some((down) => [-1, 0, 1].some((across) => truth.kind(x + across, y + down) === this.kind(x, y)));
    return (100 * this.count((x, y) => judged(x, y) && !matched(x, y))) / this.count(judged);
  }

  colours() {
    return new Set(new Uint32Array(new Uint8Array(this.data).buffer)).size;
  }
}
