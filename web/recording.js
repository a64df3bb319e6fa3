// Makes a WebM video from frames that arrive at any pace.

/** @typedef {{width: number, height: number, fps: number, frames: number}} Clip */

/** The quality that the browser's encoder is asked for, in bits for each pixel of each frame. */
const BITS_PER_PIXEL = 0.4;

/**
 * A browser's recorder stamps frames with the time at which they come. So the frames are kept as JPEG until the last
 * has arrived, and are then played to it in real time.
 */
export class Recording {
  isDone = false;
  /** @type {string | undefined} */
  failure;
  #isCanceled = false;
  #isBusy = false;
  /** @type {Blob[]} */
  #frames = [];
  #clip;
  #deliver;
  #context;

  /** @param {Clip} clip @param {(bytes: Uint8Array) => void} deliver */
  constructor(clip, deliver) {
    if (!MediaRecorder.isTypeSupported("video/webm")) throw new Error("no WebM");
    const canvas = Object.assign(document.createElement("canvas"), { width: clip.width, height: clip.height });
    this.#context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));
    this.#clip = clip;
    this.#deliver = deliver;
  }

  /** @param {Uint8Array} rgb @returns {boolean} Whether it took the frame. */
  offer(rgb) {
    if (this.#isBusy) return false;
    const image = new ImageData(this.#clip.width, this.#clip.height);
    const rgba = image.data.fill(255);
    for (let from = 0, to = 0; from < rgb.length; from += 3, to += 4) {
      rgba[to] = rgb[from];
      rgba[to + 1] = rgb[from + 1];
      rgba[to + 2] = rgb[from + 2];
    }
    this.#context.putImageData(image, 0, 0);
    this.#keepFrame().catch((error) => (this.failure = String(error)));
    return true;
  }

  /** @returns {void} */
  cancel() {
    this.#isCanceled = true;
  }

  /** @returns {Promise<void>} */
  async #keepFrame() {
    this.#isBusy = true;
    this.#frames.push(await new Promise((resolve) => this.#context.canvas.toBlob(resolve, "image/jpeg", 0.97)));
    this.#isBusy = false;
    if (this.#frames.length === this.#clip.frames) await this.#encode();
  }

  /** @returns {Promise<void>} */
  async #encode() {
    const { width, height, fps } = this.#clip;
    const options = { mimeType: "video/webm", videoBitsPerSecond: BITS_PER_PIXEL * width * height * fps };
    const recorder = new MediaRecorder(this.#context.canvas.captureStream(), options);
    const recorded = new Promise((resolve, reject) => {
      recorder.ondataavailable = (event) => resolve(event.data);
      recorder.onerror = reject;
    });
    recorder.start();
    const began = performance.now();
    for (const [index, frame] of this.#frames.entries()) {
      if (this.#isCanceled) break;
      const bitmap = await createImageBitmap(frame);
      this.#context.drawImage(bitmap, 0, 0);
      bitmap.close();
      await new Promise((resolve) => setTimeout(resolve, began + (1000 * (index + 1)) / fps - performance.now()));
    }
    recorder.stop();
    const bytes = new Uint8Array(await (await recorded).arrayBuffer());
    if (!this.#isCanceled) this.#deliver(bytes);
    this.isDone = true;
  }
}
