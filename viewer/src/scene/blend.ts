import { FRAMES_PER_SECOND, POSE_STRIDE, type Pose } from 'chicane';
import { Matrix4, type Object3D, Quaternion, Vector3 } from 'three';

/** What is drawn of a render frame. */
export interface Still {
  readonly frame: number;
  readonly poses: Float64Array;
  readonly opacities: Float64Array;
}

export function copyStill({ frame, poses, opacities }: Still): Still {
  return { frame, poses: poses.slice(), opacities: opacities.slice() };
}

export function positionIn(still: Still, item: number, into: Vector3): Vector3 {
  return into.fromArray(still.poses, item * POSE_STRIDE);
}

export function rotationIn(still: Still, item: number, into: Quaternion): Quaternion {
  return into.fromArray(still.poses, item * POSE_STRIDE + 3);
}

export const quaternionOf = ({ rotation: { x, y, z, w } }: Pose) => new Quaternion(x, y, z, w);

export function matrixOf(pose: Pose): Matrix4 {
  return new Matrix4().makeRotationFromQuaternion(quaternionOf(pose)).setPosition(new Vector3().copy(pose.position));
}

const position = new Vector3();
const rotation = new Quaternion();

/** A moment between two render frames, for slow motion and for screens that do not run at 60 Hz. */
export class Blend {
  constructor(
    readonly from: Still,
    readonly to: Still,
    /** 0 at `from` and 1 at `to`. */
    readonly share: number,
    /** Items that were put somewhere else, and did not travel there. */
    private readonly jumped: ReadonlySet<number> = new Set(),
  ) {}

  get seconds(): number {
    return (this.from.frame + this.share * (this.to.frame - this.from.frame)) / FRAMES_PER_SECOND;
  }

  /** Moves an object to an item's pose, and hides it if the item is not there. */
  place(item: number, object: Object3D): void {
    object.visible = this.to.opacities[item] > 0;
    if (!object.visible) {
      return;
    }
    positionIn(this.to, item, object.position);
    rotationIn(this.to, item, object.quaternion);
    if (this.from.opacities[item] > 0 && !this.jumped.has(item)) {
      object.position.lerp(positionIn(this.from, item, position), 1 - this.share);
      object.quaternion.slerp(rotationIn(this.from, item, rotation), 1 - this.share);
    }
  }
}
