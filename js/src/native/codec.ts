// How each kind of C value is read, written and passed. The generated bindings are made of these. WebAssembly would
// quietly turn undefined into 0 and -1 into 4294967295, so every value is checked on its way in.
import { ChicaneError } from '../error.js';
import { type Memory, NULL, type Pointer } from './memory.js';

/** What WebAssembly takes and returns. */
export type Raw = number | bigint;

export interface Codec<T> {
  readonly size: number;
  read(memory: Memory, at: Pointer): T;
  /** `name` says where the value came from, for the message if it is refused. */
  write(memory: Memory, at: Pointer, value: T, name: string): void;
  /** As `write`, but fields that are left out keep their values, and unknown ones are refused. */
  patch?(memory: Memory, at: Pointer, value: unknown, name: string): void;
  /** Scalars travel as arguments and results; the rest travel through memory. */
  lower?(memory: Memory, value: T, name: string): Raw;
  lift?(memory: Memory, raw: Raw): T;
}

export type Scalar<T> = Codec<T> & Required<Pick<Codec<T>, 'lower' | 'lift'>>;
export type Struct<T> = Codec<T> & { readonly offsets: Readonly<Record<keyof T, number>> };

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

export function refuse(name: string, expected: string, value: unknown): never {
  const object = Array.isArray(value) ? 'an array' : 'an object';
  const other = typeof value === 'object' && value !== null ? object : String(value);
  const shown = typeof value === 'string' ? `'${value}'` : other;
  throw new ChicaneError('argument', `${name} must be ${expected}, not ${shown}`);
}

type Storage = 'Int8' | 'Int16' | 'Int32' | 'Uint8' | 'Uint16' | 'Uint32' | 'Float32' | 'Float64' | 'BigUint64';

function scalar<T>(size: number, storage: Storage, lower: Scalar<T>['lower'], lift: Scalar<T>['lift']): Scalar<T> {
  const [get, set] = [`get${storage}`, `set${storage}`] as const;
  return {
    size,
    lower,
    lift,
    read: (memory, at) => lift(memory, memory.view[get](at, true)),
    write(memory, at, value, name) {
      const raw = lower(memory, value, name);
      memory.view[set](at, raw as never, true);
    },
  };
}

function real(size: number, storage: Storage): Scalar<number> {
  const lower = (_: Memory, value: unknown, name: string) =>
    typeof value === 'number' ? value : refuse(name, 'a number', value);
  return scalar<number>(size, storage, lower, (_, raw) => Number(raw));
}

function whole(size: number, storage: Storage, least: number, most: number): Scalar<number> {
  const lower = (_: Memory, value: number, name: string) => {
    if (!Number.isInteger(value) || value < least || value > most) {
      refuse(name, `a whole number from ${least} to ${most}`, value);
    }
    return size === 8 ? BigInt(value) : value;
  };
  // WebAssembly returns every integer as a signed one.
  const lift = (_: Memory, raw: Raw) => {
    if (typeof raw === 'bigint') {
      return Number(BigInt.asUintN(64, raw));
    }
    return least < 0 ? raw : raw >>> 0;
  };
  return scalar(size, storage, lower, lift);
}

export const f32 = real(4, 'Float32');
export const f64 = real(8, 'Float64');
export const i8 = whole(1, 'Int8', -(2 ** 7), 2 ** 7 - 1);
export const i16 = whole(2, 'Int16', -(2 ** 15), 2 ** 15 - 1);
export const i32 = whole(4, 'Int32', -(2 ** 31), 2 ** 31 - 1);
export const u8 = whole(1, 'Uint8', 0, 2 ** 8 - 1);
export const u16 = whole(2, 'Uint16', 0, 2 ** 16 - 1);
export const u32 = whole(4, 'Uint32', 0, 2 ** 32 - 1);
export const u64 = whole(8, 'BigUint64', 0, Number.MAX_SAFE_INTEGER);
export const pointer = u32;

export const bool = scalar<boolean>(
  1,
  'Uint8',
  (_, value: unknown, name) => (typeof value === 'boolean' ? Number(value) : refuse(name, 'true or false', value)),
  (_, raw) => raw !== 0,
);

/** 64 bits as 16 hexadecimal digits, which is how the command line prints them. */
export const hash = scalar<string>(
  8,
  'BigUint64',
  (_, value, name) => (/^[0-9a-f]{16}$/i.test(value) ? BigInt(`0x${value}`) : refuse(name, '16 hex digits', value)),
  (_, raw) => BigInt.asUintN(64, BigInt(raw)).toString(16).padStart(16, '0'),
);

function encodeText(value: unknown, name: string): Uint8Array {
  if (typeof value !== 'string' || value.includes('\0')) {
    refuse(name, 'text with no NUL character', value);
  }
  return encoder.encode(`${value}\0`);
}

function decodeText(bytes: Uint8Array): string {
  const end = bytes.indexOf(0);
  return decoder.decode(end < 0 ? bytes : bytes.subarray(0, end));
}

/** A `const char *`, which reads as empty if it is NULL. */
export const cString = scalar<string>(
  4,
  'Uint32',
  (memory, value, name) => memory.copyIn(encodeText(value, name)),
  (memory, raw) => (raw === NULL ? '' : decodeText(memory.bytes.subarray(Number(raw)))),
);

/** As an argument it may be null. */
export const optionalCString = scalar<string | null>(
  4,
  'Uint32',
  (memory, value, name) => (value === null ? NULL : cString.lower(memory, value, name)),
  cString.lift,
);

/** A `char[size]`. */
export function text(size: number): Codec<string> {
  return {
    size,
    read: (memory, at) => decodeText(memory.bytes.subarray(at, at + size)),
    write(memory, at, value, name) {
      const bytes = encodeText(value, name);
      if (bytes.length > size) {
        throw new ChicaneError('limit', `${name} is longer than ${size - 1} bytes`);
      }
      memory.bytes.fill(0, at, at + size).set(bytes, at);
    },
  };
}

export type Enumeration<T extends string> = Scalar<T> & {
  readonly values: Readonly<Record<T, number>>;
  readonly labelsIn: (bits: number) => T[];
};

export function enumeration<T extends string>(values: Record<T, number>): Enumeration<T> {
  const labels = Object.keys(values) as T[];
  const byValue: T[] = [];
  for (const label of labels) {
    byValue[values[label]] = label;
  }
  const expected = `one of ${labels.map((label) => `'${label}'`).join(', ')}`;
  const lower = (_: Memory, value: T, name: string) =>
    Object.hasOwn(values, value) ? values[value] : refuse(name, expected, value);
  return {
    ...scalar<T>(4, 'Uint32', lower, (_, raw) => byValue[Number(raw)]),
    values,
    labelsIn: (bits) => labels.filter((label) => values[label] & bits),
  };
}

/** Shorter arrays may be written, and leave the rest as it is. */
export function array<T>(item: Codec<T>, count: number): Codec<T[]> {
  return {
    size: item.size * count,
    read: (memory, at) => Array.from({ length: count }, (_, i) => item.read(memory, at + i * item.size)),
    write(memory, at, values, name) {
      if (!Array.isArray(values) || values.length > count) {
        refuse(name, `an array of at most ${count}`, values);
      }
      for (let i = 0; i < values.length; i++) {
        item.write(memory, at + i * item.size, values[i], `${name}[${i}]`);
      }
    },
  };
}

function fieldsOf(value: unknown, name: string, keys: string[]): Record<string, unknown> {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) {
    refuse(name, `an object with ${keys.join(', ')}`, value);
  }
  return value as Record<string, unknown>;
}

export function struct<T>(size: number, layout: { [K in keyof T]: [offset: number, codec: Codec<T[K]>] }): Struct<T> {
  const entries = Object.entries(layout as Record<string, [number, Codec<unknown>]>);
  const fields = entries.map(([key, [offset, codec]]) => ({ key, offset, codec }));
  const keys = fields.map(({ key }) => key);

  function read(memory: Memory, at: Pointer): T {
    const value: Record<string, unknown> = {};
    for (const { key, offset, codec } of fields) {
      value[key] = codec.read(memory, at + offset);
    }
    return value as T;
  }

  function write(memory: Memory, at: Pointer, value: unknown, name: string): void {
    const given = fieldsOf(value, name, keys);
    memory.bytes.fill(0, at, at + size); // C refuses a definition whose reserved words are not zero
    for (const { key, offset, codec } of fields) {
      codec.write(memory, at + offset, given[key], `${name}.${key}`);
    }
  }

  function patch(memory: Memory, at: Pointer, value: unknown, name: string): void {
    for (const [key, given] of Object.entries(fieldsOf(value, name, keys))) {
      const field = fields.find((candidate) => candidate.key === key);
      if (!field) {
        throw new ChicaneError('argument', `${name} has no field '${key}'`);
      }
      if (given !== undefined) {
        field.codec[field.codec.patch ? 'patch' : 'write']?.(memory, at + field.offset, given, `${name}.${key}`);
      }
    }
  }

  const offsets = Object.fromEntries(fields.map(({ key, offset }) => [key, offset])) as Record<keyof T, number>;
  // Half a vector or a rotation is never what was meant.
  return { size, offsets, read, write, patch: keys[0] === 'x' ? write : patch };
}
