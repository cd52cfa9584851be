"""The track of docs/authoring.md: blender --background --python examples/first_track.py -- first.glb"""

import math
import sys

import bpy

RADIUS, WIDTH, WALL_HEIGHT, STEPS = 1.5, 0.3, 0.05, 96


def around(turns, radius=RADIUS, height=0.0):
    angle = 2 * math.pi * turns
    return (radius * math.cos(angle), radius * math.sin(angle), height)


def add(name, mesh=None, turns=None, radius=RADIUS, height=0.0, **tags):
    """With `turns`, the object stands on the ring and its +Y points along the road."""
    item = bpy.data.objects.new(name, mesh)
    bpy.context.scene.collection.objects.link(item)
    if turns is not None:
        item.location = around(turns, radius, height)
        item.rotation_euler.z = 2 * math.pi * turns
    for key, value in tags.items():
        item[key] = value
    return item


def mesh_of(points, faces):
    mesh = bpy.data.meshes.new("Mesh")
    mesh.from_pydata(points, [], faces)
    return mesh


def band(first, second):
    """A closed strip between two circles, each given as (radius, height)."""
    points = [around(step / STEPS, *circle) for step in range(STEPS) for circle in (first, second)]
    return mesh_of(points, [[(2 * step + k) % len(points) for k in (0, 1, 3, 2)] for step in range(STEPS)])


def box(x, y, z):
    points = [(i * x / 2, j * y / 2, k * z / 2) for k in (-1, 1) for j in (-1, 1) for i in (-1, 1)]
    return mesh_of(points, [(0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (2, 6, 7, 3), (0, 4, 6, 2), (1, 3, 7, 5)])


bpy.ops.wm.read_factory_settings(use_empty=True)
inner, outer = RADIUS - WIDTH / 2, RADIUS + WIDTH / 2

add("Road", band((inner, 0), (outer, 0)), material="asphalt")
add("Inner wall", band((inner, 0), (inner, WALL_HEIGHT)), role="wall")
add("Outer wall", band((outer, WALL_HEIGHT), (outer, 0)), role="wall")
for order in range(24):
    add(f"Route {order}", turns=order / 24, role="route", order=order, width=WIDTH)

add("Halfway", turns=0.5, role="checkpoint").scale = (WIDTH, 0.01, 0.2)
add("Crate", box(0.04, 0.04, 0.04), 0.3, inner + 0.03, 0.02, role="decoration", destructible=True, material="wood")
gate = add("Gate", box(WIDTH, 0.01, 0.02), 0.7, height=0.15, role="kinematic", axis="y", travel=0.05, period=3.0)
add("Gate magnet", role="magnet", strength=2.0, range=0.08).parent = gate

bpy.ops.export_scene.gltf(filepath=sys.argv[-1], export_format="GLB", export_extras=True)
