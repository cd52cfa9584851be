import * as abi from './generated/abi.js';
import { refuse } from './native/codec.js';
import type { Native } from './native/link.js';
import { type Bytes, NULL, type Pointer } from './native/memory.js';
import { Resource } from './resource.js';
import { type Difference, type StepOutput, liftDifference, liftStepOutput } from './simulation.js';
import type { World } from './world.js';

/** The defaults are a window of 16, a history of 64 and no self-test. */
export interface PeerOptions<Output> extends Partial<Pick<abi.RollbackDef, 'window' | 'history' | 'selfTest'>> {
  /**
   * Runs after every step, with the frame that it led to. A frame that is resimulated comes again, and its events then
   * replace the earlier ones. Those of a confirmed frame are final.
   */
  afterStep?: (frame: number, output: Output) => void;
}

export interface WorldPeerOptions extends PeerOptions<StepOutput>, Pick<abi.RollbackDef, 'playerCount' | 'inputSize'> {
  /**
   * Applies one input for each player. It runs before every step, also when resimulating, so what it does to the world
   * must depend on the inputs and the world alone.
   */
  beforeStep?: (world: World, inputs: Uint8Array[]) => void;
}

export interface PeerInfo extends Omit<abi.RollbackInfo, 'desync'> {
  /** The first frame that is known to differ. The self-test and `explain` also name the difference. */
  desync: { frame: number; difference: Difference | null } | null;
}

/** @internal What differs between the peer of a race and that of a bare world. */
export interface PeerKind<Input, Output> {
  def: Partial<abi.RollbackDef>;
  afterStep: PeerOptions<Output>['afterStep'];
  onEnd?: () => void;
  placeInput(input: Input): Pointer;
  liftOutput(output: abi.RaceOutput): Output;
}

/**
 * Runs a race or a world ahead of its players' inputs. It predicts that a missing input repeats the one before, and
 * resimulates when the real one differs. The caller carries inputs and hashes between peers, in any order and any number
 * of times. Input f takes frame f to frame f + 1.
 */
export class RollbackPeer<Input, Output> extends Resource {
  readonly #kind: PeerKind<Input, Output>;

  /** @internal */
  constructor(simulation: Resource, kind: PeerKind<Input, Output>) {
    const { native, handle } = simulation;
    const def = { ...kind.def, afterStep: bindAfterStep(native, kind) };
    super('rollback peer', handle.spawn(create(native, def), destroyer(native, def, kind.onEnd)));
    this.#kind = kind;
  }

  /**
   * A player's real input, local or remote. A repeat is ignored, and a contradiction is a 'mismatch'. One that is four
   * windows or more past the confirmed frame is a 'limit': give it again later.
   */
  addInput(player: number, frame: number, input: Input): void {
    this.native.memory.scoped(() => {
      this.native.c.rollbackAddInput(this.address, player, frame, this.#kind.placeInput(input));
    });
  }

  /** Resimulates from the first frame that was mispredicted, if any. */
  correct(): void {
    this.native.c.rollbackCorrect(this.address);
    this.native.callbacks.rethrow();
  }

  /** Corrects, then steps one new frame. It returns null, without stepping, while the window is full. */
  advance(): Output | null {
    const { c, memory, callbacks } = this.native;
    return memory.scoped(() => {
      const at = memory.reserve(abi.RaceOutput.size);
      const stepped = c.rollbackAdvance(this.address, at);
      callbacks.rethrow();
      return stepped ? this.#kind.liftOutput(abi.RaceOutput.read(memory, at)) : null;
    });
  }

  getInfo(): PeerInfo {
    const { desync, ...counts } = this.native.c.rollbackGetInfo(this.address);
    const { found, frame, difference } = desync;
    return { ...counts, desync: found ? { frame, difference: liftDifference(difference) } : null };
  }

  /** Of a confirmed frame within the history, or of the frame of a desync. */
  getConfirmedHash(frame: number): string {
    return this.#confirmed(frame).hash;
  }

  /** Of the same frames as `getConfirmedHash`. */
  getConfirmedSnapshot(frame: number): Uint8Array {
    const { snapshot, snapshotSize } = this.#confirmed(frame);
    return this.native.memory.copyOut(snapshot, snapshotSize);
  }

  /** Another peer's hash of a frame that it has confirmed. A difference shows in the info. */
  addHash(frame: number, hash: string): void {
    this.native.c.rollbackAddHash(this.address, frame, hash);
  }

  /** Takes the other peer's snapshot of the desync's frame, and names the body and field in the info. */
  explain(snapshot: Bytes): void {
    this.native.memory.lend(snapshot, (at, size) => {
      this.native.c.rollbackExplain(this.address, at, size);
    });
  }

  #confirmed(frame: number): abi.ConfirmedFrame {
    return this.native.output(abi.ConfirmedFrame, (at) => {
      this.native.c.rollbackGetConfirmed(this.address, frame, at);
    });
  }
}

function bindAfterStep<Input, Output>({ callbacks, memory }: Native, kind: PeerKind<Input, Output>): Pointer {
  const report = (_context: Pointer, frame: number, output: Pointer) =>
    kind.afterStep?.(frame, kind.liftOutput(abi.RaceOutput.read(memory, output)));
  return kind.afterStep ? callbacks.add(['i32', 'i64', 'i32'], report) : NULL;
}

function create(native: Native, def: Partial<abi.RollbackDef>): Pointer {
  const { c, memory, callbacks } = native;
  try {
    return memory.scoped(() =>
      c.rollbackCreate(native.define(abi.RollbackDef, c.defaultRollbackDef(), def, 'peer'), NULL),
    );
  } catch (error) {
    callbacks.remove(def.beforeStep ?? NULL);
    callbacks.remove(def.afterStep ?? NULL);
    throw error;
  }
}

function destroyer({ c, callbacks }: Native, { beforeStep = NULL, afterStep = NULL }: Partial<abi.RollbackDef>, onEnd?: () => void) {
  return (address: Pointer) => {
    c.rollbackDestroy(address);
    callbacks.remove(beforeStep);
    callbacks.remove(afterStep);
    onEnd?.();
  };
}

/** @internal `standIn` is the same world, for `beforeStep` to act on once `world` has been disposed. */
export function createWorldPeer(
  world: World,
  standIn: World,
  { beforeStep, afterStep, ...options }: WorldPeerOptions,
  onEnd: () => void,
): RollbackPeer<Uint8Array, StepOutput> {
  const { native, address } = world;
  const { playerCount, inputSize } = options;
  const callback = native.callbacks.add(['i32', 'i32', 'i32'], (_context, _world, inputs) => {
    const inputOf = (_: unknown, player: number) => native.memory.copyOut(inputs + player * inputSize, inputSize);
    beforeStep?.(world.disposed ? standIn : world, Array.from({ length: playerCount }, inputOf));
  });
  return new RollbackPeer(world, {
    def: { ...options, world: address, beforeStep: callback },
    onEnd,
    afterStep,
    placeInput: (input) =>
      input.byteLength === inputSize ? native.memory.copyIn(input) : refuse('input', `${inputSize} bytes`, input),
    liftOutput: ({ physics }) => liftStepOutput(native, physics),
  });
}
