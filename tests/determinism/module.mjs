// Runs the vectors' module. It uses nothing but the language, because its text is sent to each engine.

/** `module` and each input's `bytes` are strings of hexadecimal digits. Returns the results' text. */
export async function runVectors({ module, inputs }) {
  const decode = (digits) => Uint8Array.from({ length: digits.length / 2 }, (_, i) => parseInt(digits.substr(2 * i, 2), 16));
  const { exports } = (await WebAssembly.instantiate(decode(module), {})).instance;
  exports._initialize();
  const place = (bytes) => {
    const address = exports.allocate(bytes.length);
    new Uint8Array(exports.memory.buffer).set(bytes, address);
    return address;
  };
  const terminated = (text) => Uint8Array.from(`${text}\0`, (letter) => letter.charCodeAt(0));
  const files = inputs.flatMap(({ path, bytes }) => [place(terminated(path)), place(decode(bytes)), bytes.length / 2]);
  const start = exports.run(place(new Uint8Array(Uint32Array.from(files).buffer)), inputs.length);
  const memory = new Uint8Array(exports.memory.buffer);
  return Array.from(memory.subarray(start, memory.indexOf(0, start)), (code) => String.fromCharCode(code)).join('');
}
