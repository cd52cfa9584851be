#!/usr/bin/env python3
"""The `sim` command on MuJoCo: an independent answer for jointed scenes, and a native peer."""

import argparse
import json
import time

import mujoco
import numpy as np
from mujoco_model import Json, Translation

FRAME_S = 1 / 60


def trace_rows(scene: Json, model: mujoco.MjModel, data: mujoco.MjData, frame: int) -> list[str]:
    mujoco.mj_kinematics(model, data)
    mujoco.mj_comPos(model, data)
    mujoco.mj_comVel(model, data)
    rows, motion = [], np.zeros(6)
    for index, body in enumerate(scene["bodies"]):
        if body["type"] != "fixed":
            state = data.body(f"body{index}")
            mujoco.mj_objectVelocity(model, data, mujoco.mjtObj.mjOBJ_BODY, state.id, motion, 0)
            rows.append(
                ",".join(map(str, [frame, index, *state.xpos, *np.roll(state.xquat, -1), *motion[3:], *motion[:3]]))
            )
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=["sim"])
    parser.add_argument("scene")
    parser.add_argument("--trace", required=True)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--steps", type=int, default=16, help="in a frame")
    parser.add_argument("--integrator", choices=["implicitfast", "implicit", "rk4"], default="implicitfast")
    options = parser.parse_args()
    with open(options.scene, encoding="utf-8") as file:
        scene = json.load(file)
    translation = Translation(scene, FRAME_S / options.steps, options.integrator)
    model = translation.spec.compile()
    data = mujoco.MjData(model)
    translation.start(model, data)
    rows, times = ["frame,body,x,y,z,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz", *trace_rows(scene, model, data, 0)], []
    for frame in range(1, scene["frames"] + 1):
        start = time.perf_counter()
        mujoco.mj_step(model, data, options.steps)
        times.append(1e6 * (time.perf_counter() - start))
        translation.break_joints(model, data)
        rows += trace_rows(scene, model, data, frame)
    with open(options.trace, "w", encoding="utf-8") as file:
        file.write("\n".join(rows) + "\n")
    print(json.dumps({"step_p50_us": np.percentile(times, 50), "step_p95_us": np.percentile(times, 95)}))


if __name__ == "__main__":
    main()
