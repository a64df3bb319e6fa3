// Makes a WebM video from frames that arrive at any pace.

import { webm } from "./webm.js";

/** @typedef {{width: number, height: number, fps: number, frames: number}} Clip */

/** The quality that the browser's encoder is asked for, in bits for each pixel of each frame. */
const BITS_PER_PIXEL = 0.4;

/** Frames that may wait for the encoder, each of which holds a whole picture. */
const LONGEST_QUEUE = 2;

const BT_601 = { matrix: "smpte170m", primaries: "bt709", transfer: "iec61966-2-1", fullRange: false };

/**
 * Players take VP8 to be in BT.601 of limited range. Given RGB, a browser may choose otherwise, and the colors shift.
 * @param {Uint8Array} rgb @param {number} width Even. @param {number} height Even. @returns {Uint8ClampedArray}
 */
function toYuv420(rgb, width, height) {
  const pixels = width * height;
  const planes = new Uint8ClampedArray(1.5 * pixels);
  const chroma = new Float32Array(pixels / 2).fill(128);
  for (let pixel = 0; pixel < pixels; pixel++) {
    const red = rgb[3 * pixel];
    const green = rgb[3 * pixel + 1];
    const blue = rgb[3 * pixel + 2];
    planes[pixel] = 16 + 0.2568 * red + 0.5041 * green + 0.0979 * blue;
    const block = Math.floor(pixel / width / 2) * (width / 2) + Math.floor((pixel % width) / 2);
    chroma[block] += (-0.1482 * red - 0.291 * green + 0.4392 * blue) / 4;
    chroma[pixels / 4 + block] += (0.4392 * red - 0.3678 * green - 0.0714 * blue) / 4;
  }
  planes.set(chroma, pixels);
  return planes;
}

/** It uses a VideoEncoder, since a MediaRecorder works in real time and drops the frames that it is too slow for. */
export class Recording {
  isDone = false;
  /** @type {string | undefined} */
  failure;
  #isCanceled = false;
  #framesTaken = 0;
  /** @type {import("./webm.js").Frame[]} */
  #encoded = [];
  #clip;
  #deliver;
  #encoder;

  /** @param {Clip} clip @param {(bytes: Uint8Array) => void} deliver */
  constructor(clip, deliver) {
    const { width, height, fps } = clip;
    this.#clip = clip;
    this.#deliver = deliver;
    this.#encoder = new VideoEncoder({
      output: (chunk) => this.#keep(chunk),
      error: (error) => (this.failure = String(error)),
    });
    const bitrate = Math.round(BITS_PER_PIXEL * width * height * fps);
    this.#encoder.configure({ codec: "vp8", width, height, bitrate, framerate: fps });
  }

  /** @param {Uint8Array} rgb @returns {boolean} Whether it took the frame. */
  offer(rgb) {
    if (this.#encoder.state !== "configured" || this.#encoder.encodeQueueSize >= LONGEST_QUEUE) return false;
    const { width, height, fps, frames } = this.#clip;
    const [timestamp, duration] = [this.#framesTaken, 1].map((count) => Math.round((1e6 * count) / fps));
    const layout = { format: "I420", codedWidth: width, codedHeight: height, colorSpace: BT_601 };
    const frame = new VideoFrame(toYuv420(rgb, width, height), { ...layout, timestamp, duration });
    this.#encoder.encode(frame, { keyFrame: this.#framesTaken % fps === 0 });
    frame.close();
    this.#framesTaken += 1;
    if (this.#framesTaken === frames) this.#finish().catch((error) => (this.failure = String(error)));
    return true;
  }

  /** @returns {void} */
  cancel() {
    this.#isCanceled = true;
    if (this.#encoder.state !== "closed") this.#encoder.close();
  }

  /** @param {EncodedVideoChunk} chunk @returns {void} */
  #keep(chunk) {
    const bytes = new Uint8Array(chunk.byteLength);
    chunk.copyTo(bytes);
    this.#encoded.push({ bytes, isKey: chunk.type === "key", milliseconds: Math.round(chunk.timestamp / 1000) });
  }

  /** @returns {Promise<void>} */
  async #finish() {
    await this.#encoder.flush();
    this.#encoder.close();
    const bytes = new Uint8Array(await webm(this.#clip, this.#encoded).arrayBuffer());
    if (!this.#isCanceled) this.#deliver(bytes);
    this.isDone = true;
  }
}
