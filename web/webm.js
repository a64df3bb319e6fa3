// Wraps VP8 frames in a WebM file, which a browser's encoder does not do. https://www.webmproject.org/docs/container/

/** @typedef {{bytes: Uint8Array, isKey: boolean, milliseconds: number}} Frame */

/** @param {number} id @param {...BlobPart} contents @returns {Blob} */
function element(id, ...contents) {
  const body = new Blob(contents);
  const head = new DataView(new ArrayBuffer(12));
  head.setUint32(0, id);
  // A size of eight bytes begins with a 1.
  head.setBigUint64(4, (1n << 56n) | BigInt(body.size));
  const zerosBeforeId = Math.floor(Math.clz32(id) / 8);
  return new Blob([head.buffer.slice(zerosBeforeId), body]);
}

/** @param {number} id @param {number} value @returns {Blob} */
function integer(id, value) {
  const view = new DataView(new ArrayBuffer(4));
  view.setUint32(0, value);
  return element(id, view);
}

/** @param {number} id @param {number} value @returns {Blob} */
function float(id, value) {
  const view = new DataView(new ArrayBuffer(8));
  view.setFloat64(0, value);
  return element(id, view);
}

const ID = {
  header: 0x1a45dfa3,
  docType: 0x4282,
  docTypeVersion: 0x4287,
  docTypeReadVersion: 0x4285,
  segment: 0x18538067,
  info: 0x1549a966,
  timestampScale: 0x2ad7b1,
  duration: 0x4489,
  muxingApp: 0x4d80,
  writingApp: 0x5741,
  tracks: 0x1654ae6b,
  trackEntry: 0xae,
  trackNumber: 0xd7,
  trackUid: 0x73c5,
  trackType: 0x83,
  codec: 0x86,
  defaultDuration: 0x23e383,
  video: 0xe0,
  width: 0xb0,
  height: 0xba,
  cluster: 0x1f43b675,
  timestamp: 0xe7,
  simpleBlock: 0xa3,
};

/** A cluster of one frame. @param {Frame} frame @returns {Blob} */
function cluster({ bytes, isKey, milliseconds }) {
  // Track 1, no offset from the cluster's time, and the flags.
  const head = Uint8Array.of(0x81, 0, 0, isKey ? 0x80 : 0);
  return element(ID.cluster, integer(ID.timestamp, milliseconds), element(ID.simpleBlock, head, bytes));
}

/** @param {{width: number, height: number, fps: number}} clip @param {Frame[]} frames @returns {Blob} */
export function webm({ width, height, fps }, frames) {
  const versions = [integer(ID.docTypeVersion, 2), integer(ID.docTypeReadVersion, 2)];
  const header = element(ID.header, element(ID.docType, "webm"), ...versions);
  const info = element(
    ID.info,
    integer(ID.timestampScale, 1e6),
    float(ID.duration, (1000 * frames.length) / fps),
    element(ID.muxingApp, "Stormo"),
    element(ID.writingApp, "Stormo"),
  );
  const track = element(
    ID.trackEntry,
    integer(ID.trackNumber, 1),
    integer(ID.trackUid, 1),
    integer(ID.trackType, 1),
    element(ID.codec, "V_VP8"),
    integer(ID.defaultDuration, Math.round(1e9 / fps)),
    element(ID.video, integer(ID.width, width), integer(ID.height, height)),
  );
  return new Blob([header, element(ID.segment, info, element(ID.tracks, track), ...frames.map(cluster))]);
}
