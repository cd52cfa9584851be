"""Translates a scene (format: ../README.md) into a model of MuJoCo.

MuJoCo has no concave meshes and no restitution, so a mesh must be level and becomes a plane.
"""

from typing import Any

import mujoco
import numpy as np
from numpy.typing import NDArray

Json = dict[str, Any]
Array = NDArray[np.float64]

Joint, Geom, Equality = mujoco.mjtJoint, mujoco.mjtGeom, mujoco.mjtEq
TREE_JOINTS = {"hinge": Joint.mjJNT_HINGE, "slider": Joint.mjJNT_SLIDE, "ball": Joint.mjJNT_BALL}


def vector(item: Json, key: str) -> Array:
    return np.array(item.get(key, [0, 0, 0]), float)


def quaternion(item: Json) -> Array:
    return np.roll(np.array(item.get("rotation", [0, 0, 0, 1]), float), 1)


def matrix(item: Json) -> Array:
    flat = np.zeros(9)
    mujoco.mju_quat2Mat(flat, quaternion(item))
    return flat.reshape(3, 3)


def to_local(body: Json, point: list[float] | Array) -> Array:
    return matrix(body).T @ (np.array(point, float) - vector(body, "position"))


class Translation:
    """Builds a scene's model. Whatever is soft in MuJoCo is made as stiff as the step allows."""

    def __init__(self, scene: Json, step: float, integrator: str) -> None:
        self.scene, self.step, self.spec = scene, step, mujoco.MjSpec()
        self.stiff = {"solref": [2 * step, 1], "solimp": [0.99, 0.999, 0.001, 0.5, 2]}
        self.joints = scene.get("joints", []) + [{"type": "hinge", **hinge} for hinge in scene.get("hinges", [])]
        self.edges: dict[int, int] = {}
        for index, joint in enumerate(self.joints):
            if joint["type"] != "distance" and "break_force" not in joint:
                self.edges.setdefault(joint["child"], index)
        option = self.spec.option
        option.timestep, option.gravity = step, scene.get("gravity", [0, -9.81, 0])
        option.integrator = getattr(mujoco.mjtIntegrator, f"mjINT_{integrator.upper()}")
        option.cone, option.impratio = mujoco.mjtCone.mjCONE_ELLIPTIC, 10
        self.spec.compiler.degree = False
        self.spec.memory = 1 << 27
        self.made: dict[int, mujoco.MjsBody] = {}
        self.planes: set[float] = set()
        for index in range(len(scene["bodies"])):
            self.add_body(index)
        for index, joint in enumerate(self.joints):
            if self.edges.get(joint["child"]) != index:
                self.close_loop(index, joint)
        for index, gear in enumerate(scene.get("gears", [])):
            self.add_gear(f"gear{index}", gear)

    def root(self, index: int) -> int:
        return self.root(self.joints[self.edges[index]]["parent"]) if index in self.edges else index

    def add_body(self, index: int) -> mujoco.MjsBody:
        if index in self.made:
            return self.made[index]
        body = self.scene["bodies"][index]
        if body["type"] == "kinematic":
            raise SystemExit("kinematic bodies are not translated")
        joint = self.joints[self.edges[index]] if index in self.edges else None
        above = self.scene["bodies"][joint["parent"]] if joint else {}
        rotation = np.zeros(4)
        mujoco.mju_mat2Quat(rotation, (matrix(above).T @ matrix(body)).flatten())
        holder = self.add_body(joint["parent"]) if joint else self.spec.worldbody
        made = self.made[index] = holder.add_body(
            name=f"body{index}", pos=to_local(above, vector(body, "position")), quat=rotation
        )
        if joint and joint["type"] != "weld":
            self.add_joint(made, body, f"joint{self.edges[index]}", joint)
        elif not joint and body["type"] == "dynamic":
            made.add_freejoint(name=f"free{index}")
        for collider in body["colliders"]:
            self.add_geom(made, collider, index)
        return made

    def add_geom(self, made: mujoco.MjsBody, collider: Json, index: int) -> None:
        rotation = np.zeros(4)
        mujoco.mju_mulQuat(rotation, quaternion(collider), np.array([1, -1, 0, 0]) / np.sqrt(2))  # local Z to Y
        place = {"pos": vector(collider, "position"), "quat": rotation}
        if collider["shape"] == "mesh":
            heights = set(collider["vertices"][1::3])
            if len(heights) > 1:
                raise SystemExit("only a level mesh is translated")
            if heights <= self.planes:
                return
            self.planes |= heights
            shape = {"type": Geom.mjGEOM_PLANE, "size": [0, 0, 1], "pos": [0, heights.pop(), 0]}
        elif collider["shape"] == "box":
            shape = {"type": Geom.mjGEOM_BOX, "size": collider["half"], "quat": quaternion(collider)}
        else:
            kind = {"sphere": Geom.mjGEOM_SPHERE, "cylinder": Geom.mjGEOM_CYLINDER}[collider["shape"]]
            shape = {"type": kind, "size": [collider["radius"], collider.get("half_height", 0), 0]}
        fixed, tree = self.scene["bodies"][index]["type"] == "fixed", 2 << self.root(index) % 29
        masks = {"contype": 1, "conaffinity": 0} if fixed else {"contype": tree, "conaffinity": 0x7FFFFFFF & ~tree}
        made.add_geom(
            **{**place, **shape},
            **masks,
            **self.stiff,
            mass=collider.get("mass", 0),
            friction=[collider["friction"], 0, 0],
        )

    def add_joint(self, made: mujoco.MjsBody, body: Json, name: str, joint: Json) -> None:
        spring = joint.get("spring", {})
        added = made.add_joint(
            name=name,
            type=TREE_JOINTS[joint["type"]],
            pos=to_local(body, joint["anchor"]),
            axis=matrix(body).T @ joint.get("axis", [0, 0, 1]),
            frictionloss=joint.get("friction", 0),
            stiffness=spring.get("stiffness", 0),
            damping=spring.get("damping", 0),
            springref=spring.get("rest", 0),
            **{f"{key}_{use}": value for key, value in self.stiff.items() for use in ("limit", "friction")},
        )
        if "limits" in joint:
            added.limited, added.range = True, joint["limits"]
        if "motor" in joint:
            self.add_motor(name, mujoco.mjtTrn.mjTRN_JOINT, joint["motor"])

    def add_motor(self, target: str, kind: mujoco.mjtTrn, motor: Json) -> None:
        """A stiff servo, which reaches its cap at 0.2 rad/s or 0.002 rad off."""
        cap = motor["max_torque"]
        bias = (
            [500 * cap * motor["angle"], -500 * cap, -5 * cap]
            if "angle" in motor
            else [5 * cap * motor["speed"], 0, -5 * cap]
        )
        self.spec.add_actuator(
            target=target,
            trntype=kind,
            biastype=mujoco.mjtBias.mjBIAS_AFFINE,
            biasprm=bias + [0] * 7,
            forcelimited=True,
            forcerange=[-cap, cap],
        )

    def add_site(self, body: int, point: list[float]) -> str:
        name = f"site{len(self.spec.sites)}"
        self.made[body].add_site(name=name, pos=to_local(self.scene["bodies"][body], point))
        return name

    def hold(self, kind: mujoco.mjtEq, objects: mujoco.mjtObj, **names: str) -> None:
        self.spec.add_equality(type=kind, objtype=objects, data=[0] * 10 + [0.05], **names, **self.stiff)

    def close_loop(self, index: int, joint: Json) -> None:
        """A hinge is held at its anchor alone, which is enough in a flat linkage."""
        first = self.add_site(joint["parent"], joint["anchor"])
        second = self.add_site(joint["child"], joint.get("child_anchor", joint["anchor"]))
        if joint["type"] == "distance":
            tendon = self.spec.add_tendon(name=f"rod{index}")
            tendon.wrap_site(first)
            tendon.wrap_site(second)
            self.hold(Equality.mjEQ_TENDON, mujoco.mjtObj.mjOBJ_TENDON, name1=tendon.name)
        else:
            kind = Equality.mjEQ_WELD if joint["type"] == "weld" else Equality.mjEQ_CONNECT
            self.hold(kind, mujoco.mjtObj.mjOBJ_SITE, name=f"loop{index}", name1=first, name2=second)

    def add_gear(self, name: str, gear: Json) -> None:
        tendon = self.spec.add_tendon(name=name)
        for joint, ratio in zip(gear["joints"], gear["ratios"], strict=True):
            tendon.wrap_joint(f"joint{joint}", ratio)
        if "motor" in gear:
            self.add_motor(name, mujoco.mjtTrn.mjTRN_TENDON, gear["motor"])
        else:
            self.hold(Equality.mjEQ_TENDON, mujoco.mjtObj.mjOBJ_TENDON, name1=name)

    def start(self, model: mujoco.MjModel, data: mujoco.MjData) -> None:
        """Sets the first velocities: a child keeps what its joint allows."""
        for index, body in enumerate(self.scene["bodies"]):
            velocity, spin = vector(body, "velocity"), vector(body, "spin")
            if index in self.edges:
                joint = self.joints[self.edges[index]]
                above = self.scene["bodies"][joint["parent"]]
                relative = spin - vector(above, "spin")
                if joint["type"] != "weld":
                    moving = velocity - vector(above, "velocity") if joint["type"] == "slider" else relative
                    data.joint(f"joint{self.edges[index]}").qvel = (
                        moving @ joint["axis"] if "axis" in joint else matrix(body).T @ relative
                    )
            elif body["type"] == "dynamic":
                centre = matrix(body) @ model.body(f"body{index}").ipos
                data.joint(f"free{index}").qvel = [*(velocity - np.cross(spin, centre)), *(matrix(body).T @ spin)]

    def break_joints(self, model: mujoco.MjModel, data: mujoco.MjData) -> None:
        for index, joint in enumerate(self.joints):
            if "break_force" in joint:
                loop = model.equality(f"loop{index}").id
                rows = (data.efc_type == mujoco.mjtConstraint.mjCNSTR_EQUALITY) & (data.efc_id == loop)
                data.eq_active[loop] &= np.linalg.norm(data.efc_force[rows][:3]) <= joint["break_force"]
