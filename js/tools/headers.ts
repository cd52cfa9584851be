// Asks clang what the C headers declare, and where WebAssembly puts each field.
import { execFileSync } from 'node:child_process';

export interface Field {
  name: string;
  type: string;
  comment: string;
}

export interface Struct {
  name: string;
  comment: string;
  size: number;
  fields: (Field & { offset: number })[];
}

export interface Enum {
  name: string;
  comment: string;
  members: { name: string; value: number; comment: string }[];
}

export interface Prototype {
  name: string;
  result: string;
  parameters: Field[];
}

export interface Headers {
  constants: Map<string, number>;
  aliases: Map<string, string>;
  enums: Enum[];
  structs: Struct[];
  prototypes: Prototype[];
}

interface AstNode {
  kind: string;
  name?: string;
  text?: string;
  value?: string;
  tagUsed?: string;
  isBitfield?: boolean;
  completeDefinition?: boolean;
  type?: { qualType: string };
  inner?: AstNode[];
}

type Compiler = (...flags: string[]) => string;

const children = (node: AstNode, kind: string) => (node.inner ?? []).filter((child) => child.kind === kind);
const descendants = (node: AstNode): AstNode[] => [node, ...(node.inner ?? []).flatMap(descendants)];

function commentOf(node: AstNode): string {
  const pieces = children(node, 'FullComment').flatMap(descendants);
  const text = pieces.map((piece) => piece.text ?? '').join('');
  return text.replace(/\s+/g, ' ').trim();
}

function readField(node: AstNode): Field {
  return { name: node.name ?? '', type: node.type?.qualType ?? '', comment: commentOf(node) };
}

/** For each struct, its size and then its fields' offsets, in bytes. */
function readLayouts(clang: Compiler): Map<string, number[]> {
  const dump = clang('-Xclang', '-fdump-record-layouts-complete', '-Xclang', '-fdump-record-layouts-simple');
  const layouts = dump.matchAll(/Type: struct (\w+)\s+Layout: \S+\s+Size:(\d+)[^[]+\[([^\]]*)\]/g);
  const bytes = (bits: string) => Number(bits) / 8;
  return new Map([...layouts].map(([, name, size, offsets]) => [name, [size, ...offsets.split(',')].map(bytes)]));
}

function readStruct(node: AstNode, layouts: Map<string, number[]>): Struct {
  const name = node.name ?? '';
  const fields = children(node, 'FieldDecl');
  const layout = layouts.get(name);
  if (!layout || fields.some((field) => field.isBitfield)) {
    throw new Error(`${name}: unions and bit-fields cannot be bound`);
  }
  const [size, ...offsets] = layout;
  const placed = fields.map((field, i) => ({ ...readField(field), offset: offsets[i] }));
  return { name, comment: commentOf(node), size, fields: placed.filter((field) => field.name !== 'reserved') };
}

function readEnum(node: AstNode): Enum {
  let value = -1;
  const members = children(node, 'EnumConstantDecl').map((member) => {
    value = Number(descendants(member).find((part) => part.kind === 'ConstantExpr')?.value ?? value + 1);
    return { name: member.name ?? '', value, comment: commentOf(member) };
  });
  return { name: node.name ?? '', comment: commentOf(node), members };
}

function readPrototype(node: AstNode): Prototype {
  const { name, type } = readField(node);
  const result = type.slice(0, type.indexOf('(')).trim();
  return { name, result, parameters: children(node, 'ParmVarDecl').map(readField) };
}

function readConstants(clang: Compiler): Map<string, number> {
  const macros = clang('-dM', '-E').matchAll(/^#define CHI_(\w+) (\d[\d.]*)[uU]?$/gm);
  return new Map([...macros].map(([, name, value]) => [name, Number(value)]));
}

export function readHeaders(compiler: string, includeDirectory: string, paths: string[]): Headers {
  const input = paths.map((path) => `#include "${path}"\n`).join('');
  const common = ['--target=wasm32-wasi', '-nostdlibinc', '-fsyntax-only', '-w', '-I', includeDirectory, '-xc', '-'];
  const clang: Compiler = (...flags) =>
    execFileSync(compiler, [...common, ...flags], { input, encoding: 'utf8', maxBuffer: 1 << 28 });

  const unit = JSON.parse(clang('-fparse-all-comments', '-Xclang', '-ast-dump=json')) as AstNode;
  const ours = (kind: string) => children(unit, kind).filter((node) => node.name?.startsWith('chi_'));
  const layouts = readLayouts(clang);
  const aliases = ours('TypedefDecl').map(readField);
  return {
    constants: readConstants(clang),
    aliases: new Map(aliases.filter(({ type }) => type.startsWith('chi_')).map(({ name, type }) => [name, type])),
    enums: ours('EnumDecl').map(readEnum),
    structs: ours('RecordDecl')
      .filter((node) => node.completeDefinition)
      .map((node) => readStruct(node, layouts)),
    prototypes: ours('FunctionDecl').map(readPrototype),
  };
}
