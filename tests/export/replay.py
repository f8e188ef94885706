#!/usr/bin/env python3
"""Draw an export folder on OpenGL 4.5 and save its `final` target as a PNG.

It knows only docs/export.md, and needs only Python's standard library and libEGL.
"""
from __future__ import annotations

import argparse
import ctypes as C
import json
import struct
import sys
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

Json = dict[str, Any]

RED, RG, RGB, RGBA, BGRA, DEPTH, DEPTH_STENCIL = 0x1903, 0x8227, 0x1907, 0x1908, 0x80E1, 0x1902, 0x84F9
BYTE, UBYTE, USHORT, UINT, FLOAT, HALF = 0x1400, 0x1401, 0x1403, 0x1405, 0x1406, 0x140B
FRAMEBUFFER, COLOR_ATTACHMENT0, SCISSOR_TEST, FRONT, BACK = 0x8D40, 0x8CE0, 0x0C11, 0x404, 0x405

# name: (internal format, transfer layout, transfer type, bytes per texel)
FORMATS = {
    "r8": (0x8229, RED, UBYTE, 1),
    "rg8": (0x822B, RG, UBYTE, 2),
    "rgba8": (0x8058, RGBA, UBYTE, 4),
    "bgra8": (0x8058, BGRA, UBYTE, 4),
    "rgba8_srgb": (0x8C43, RGBA, UBYTE, 4),
    "bgra8_srgb": (0x8C43, BGRA, UBYTE, 4),
    "rgba8_snorm": (0x8F97, RGBA, BYTE, 4),
    "rgb10a2": (0x8059, RGBA, 0x8368, 4),
    "r16": (0x822A, RED, USHORT, 2),
    "rg16": (0x822C, RG, USHORT, 4),
    "rgba16": (0x805B, RGBA, USHORT, 8),
    "r11g11b10f": (0x8C3A, RGB, 0x8C3B, 4),
    "r16f": (0x822D, RED, HALF, 2),
    "rg16f": (0x822F, RG, HALF, 4),
    "rgba16f": (0x881A, RGBA, HALF, 8),
    "r32f": (0x822E, RED, FLOAT, 4),
    "rg32f": (0x8230, RG, FLOAT, 8),
    "rgba32f": (0x8814, RGBA, FLOAT, 16),
    "d16": (0x81A5, DEPTH, USHORT, 2),
    "d24s8": (0x88F0, DEPTH_STENCIL, 0x84FA, 4),
    "d32f": (0x8CAC, DEPTH, FLOAT, 4),
    "d32f_s8": (0x8CAD, DEPTH_STENCIL, 0x8DAD, 8),
}


def numbered(first: int, names: str) -> dict[str, int]:
    return {name: first + i for i, name in enumerate(names.split())}


KINDS = {"2d": 0x0DE1, "3d": 0x806F, "cube": 0x8513}
PRIMITIVES = {"points": 0, "lines": 1, "triangles": 4}
COMPARES = numbered(0x200, "never less equal less_equal greater not_equal greater_equal always")
BLEND_OPS = numbered(0x8006, "add min max") | numbered(0x800A, "subtract reverse_subtract")
FACTORS = (numbered(0, "zero one")
           | numbered(0x300, "src_color inv_src_color src_alpha inv_src_alpha dst_alpha inv_dst_alpha")
           | numbered(0x306, "dst_color inv_dst_color src_alpha_saturate")
           | numbered(0x8001, "constant_color inv_constant_color constant_alpha inv_constant_alpha"))
STENCIL_OPS = ({"zero": 0, "invert": 0x150A} | numbered(0x1E00, "keep replace incr_clamp decr_clamp")
               | numbered(0x8507, "incr_wrap decr_wrap"))
WRAPS = {"clamp": 0x812F, "repeat": 0x2901, "mirror": 0x8370, "border": 0x812D, "mirror_once": 0x8743}
NEAREST_FILTERS = {"none": 0x2600, "nearest": 0x2700, "linear": 0x2702}  # by mip filter; linear is one more


def floats(values: Iterable[float | str]) -> C.Array[C.c_float]:
    numbers = [float(value) for value in values]
    return (C.c_float * len(numbers))(*numbers)


class GL:
    """The first device's context; gl.Name(...) calls glName, passing Python floats as GLfloat."""

    def __init__(self) -> None:
        self.egl = C.CDLL("libEGL.so.1")
        self.egl.eglGetProcAddress.restype = C.c_void_p
        devices, count = (C.c_void_p * 16)(), C.c_int()
        self.call("eglQueryDevicesEXT", len(devices), devices, C.byref(count))
        if not any(self.open(C.c_void_p(device)) for device in devices[:count.value]):
            sys.exit("replay: no EGL device offers OpenGL 4.5")

    def open(self, device: C.c_void_p) -> bool:
        display = C.c_void_p(self.call("eglGetPlatformDisplayEXT", 0x313F, device, None))
        if not self.egl.eglInitialize(display, None, None):
            return False
        self.egl.eglBindAPI(0x30A2)
        core_4_5 = (C.c_int * 7)(0x3098, 4, 0x30FB, 5, 0x30FD, 1, 0x3038)
        context = C.c_void_p(self.call("eglCreateContext", display, None, None, core_4_5))
        return bool(context and self.egl.eglMakeCurrent(display, None, None, context))

    def call(self, name: str, *args: object) -> int:
        function: Any = C.CFUNCTYPE(C.c_void_p)(self.egl.eglGetProcAddress(name.encode()))
        function.argtypes = None
        return function(*(C.c_float(a) if isinstance(a, float) else a for a in args)) or 0

    def __getattr__(self, name: str) -> Callable[..., int]:
        return lambda *args: self.call("gl" + name, *args) & 0xFFFFFFFF

    def create(self, kind: str, *args: int) -> int:
        name = C.c_uint()
        self.call("glCreate" + kind, *args, 1, C.byref(name))
        return name.value

    def switch(self, capability: int, on: object) -> None:
        (self.Enable if on else self.Disable)(capability)


class Replay:
    def __init__(self, folder: Path, math: str) -> None:
        self.folder = folder
        self.frame: Json = json.loads((folder / "frame.json").read_bytes())
        if (self.frame["format"], self.frame["version"]) != ("goldrast frame", 1):
            sys.exit("replay: this is not version 1 of a goldrast frame")
        self.gl = gl = GL()
        gl.ClipControl(0x8CA2, 0x935F)  # upper left, depth from 0 to 1
        gl.ProvokingVertex(0x8E4D)  # first
        gl.Disable(0x0BD0)  # dithering
        gl.Enable(0x8DB9)  # sRGB targets
        gl.Enable(0x884F)  # seamless cubes
        gl.PixelStorei(0x0CF5, 1)  # tight rows
        self.textures = {t["label"]: t | {"name": self.load_texture(t)} for t in self.frame["textures"]}
        self.buffers = [b | {"name": self.load_buffer(b["file"])} for b in self.frame["buffers"]]
        self.programs = [self.load_program(shader[math]) for shader in self.frame["shaders"]]

    def load_buffer(self, file: str) -> int:
        data, name = (self.folder / file).read_bytes(), self.gl.create("Buffers")
        self.gl.NamedBufferData(name, C.c_size_t(len(data)), data, 0x88E4)
        return name

    def load_texture(self, texture: Json) -> int:
        gl, kind, levels = self.gl, texture["kind"], texture["levels"]
        internal, layout, scalar, texel_bytes = FORMATS[texture["format"]]
        size = texture["width"], texture["height"], texture["depth"]
        name = gl.create("Textures", 0x9100 if texture["samples"] > 1 else KINDS[kind])
        if texture["samples"] > 1:
            gl.TextureStorage2DMultisample(name, texture["samples"], internal, *size[:2], 1)
        elif kind == "3d":
            gl.TextureStorage3D(name, levels, internal, *size)
        else:
            gl.TextureStorage2D(name, levels, internal, *size[:2])
        data = (self.folder / texture["file"]).read_bytes() if texture["file"] else None
        for level in range(levels):
            width, height, depth = (max(1, n >> level) for n in size)
            layers = 6 if kind == "cube" else depth
            if data is None:
                gl.ClearTexImage(name, level, layout, scalar, None)
                continue
            if kind == "2d":
                gl.TextureSubImage2D(name, level, 0, 0, width, height, layout, scalar, data)
            else:
                gl.TextureSubImage3D(name, level, 0, 0, 0, width, height, layers, layout, scalar, data)
            data = data[width * height * layers * texel_bytes:]
        return name

    def load_program(self, files: Json) -> int:
        gl = self.gl
        program = gl.CreateProgram()
        for stage, kind in (("vertex", 0x8B31), ("fragment", 0x8B30)):
            shader = gl.CreateShader(kind)
            gl.ShaderSource(shader, 1, C.byref(C.c_char_p((self.folder / files[stage]).read_bytes())), None)
            gl.CompileShader(shader)
            gl.AttachShader(program, shader)
        gl.LinkProgram(program)
        return program

    def framebuffer(self, views: dict[int, Json]) -> int:
        name = self.gl.create("Framebuffers")
        for point, view in views.items():
            texture = self.textures[view["texture"]]
            if texture["kind"] == "2d":
                self.gl.NamedFramebufferTexture(name, point, texture["name"], view["level"])
            else:
                self.gl.NamedFramebufferTextureLayer(name, point, texture["name"], view["level"], view["layer"])
        return name

    def unmask(self) -> None:
        self.gl.Disable(SCISSOR_TEST)
        self.gl.ColorMask(1, 1, 1, 1)
        self.gl.DepthMask(1)
        self.gl.StencilMask(0xFF)

    def begin_pass(self, step: Json) -> int:
        gl = self.gl
        views = {COLOR_ATTACHMENT0 + color["slot"]: color["view"] for color in step["color"]}
        if step["depth"]:
            has_stencil = self.textures[step["depth"]["texture"]]["format"].endswith("s8")
            views[0x821A if has_stencil else 0x8D00] = step["depth"]
        target = self.framebuffer(views)
        gl.BindFramebuffer(FRAMEBUFFER, target)
        points = range(COLOR_ATTACHMENT0, COLOR_ATTACHMENT0 + 8)
        gl.DrawBuffers(8, (C.c_uint * 8)(*(point if point in views else 0 for point in points)))
        self.unmask()
        for color in step["color"]:
            if color["clear"] is not None:
                gl.ClearBufferfv(0x1800, color["slot"], floats(color["clear"]))
        if step["clear_depth"] is not None:
            gl.ClearBufferfv(0x1801, 0, floats([step["clear_depth"]]))
        if step["clear_stencil"] is not None:
            gl.ClearBufferiv(0x1802, 0, C.byref(C.c_int(step["clear_stencil"])))
        return target

    def set_raster_and_depth(self, state: Json) -> None:
        gl = self.gl
        gl.Viewport(*state["viewport"])
        gl.switch(SCISSOR_TEST, state["scissor"])
        gl.Scissor(*state["scissor"] or (0, 0, 0, 0))
        gl.switch(0x0B44, state["cull"] != "none")
        gl.CullFace(FRONT if state["cull"] == "front" else BACK)
        gl.FrontFace(0x900 if state["front"] == "clockwise" else 0x901)
        gl.DepthRangef(*map(float, state["depth_range"]))
        gl.switch(0x864F, state["depth_clamp"])
        gl.switch(0x0B71, test := state["depth_test"])
        if test:
            gl.DepthFunc(COMPARES[test["compare"]])
            gl.DepthMask(test["write"])
        gl.switch(0x8037, bias := state["depth_bias"])
        if bias:
            gl.PolygonOffsetClamp(*(float(bias[key]) for key in ("slope", "constant", "clamp")))

    def set_stencil_and_blend(self, state: Json) -> None:
        gl = self.gl
        gl.Enable(0x0B90)
        for face, stencil in ((FRONT, state["stencil_front"]), (BACK, state["stencil_back"])):
            gl.StencilMaskSeparate(face, stencil["write_mask"] if stencil else 0)
            if not stencil:
                gl.StencilFuncSeparate(face, COMPARES["always"], 0, 0)
                continue
            gl.StencilFuncSeparate(face, COMPARES[stencil["compare"]], stencil["reference"], stencil["read_mask"])
            gl.StencilOpSeparate(face, *(STENCIL_OPS[stencil[key]] for key in ("fail", "depth_fail", "pass")))
        gl.BlendColor(*map(float, state["blend_constant"]))
        for color in state["color"]:
            slot, blend = color["slot"], color["blend"]
            gl.ColorMaski(slot, *(channel in color["write_mask"] for channel in "rgba"))
            (gl.Enablei if blend else gl.Disablei)(0x0BE2, slot)
            if blend:
                parts = blend["rgb"], blend["alpha"]
                gl.BlendEquationSeparatei(slot, *(BLEND_OPS[part["op"]] for part in parts))
                gl.BlendFuncSeparatei(slot, *(FACTORS[part[side]] for part in parts for side in ("src", "dst")))

    def bind_texture(self, use: Json) -> None:
        gl, sampler, linear = self.gl, self.gl.create("Samplers"), use["filter"] == "linear"
        gl.SamplerParameteri(sampler, 0x2800, NEAREST_FILTERS["none"] + linear)
        gl.SamplerParameteri(sampler, 0x2801, NEAREST_FILTERS[use["mip_filter"]] + linear)
        for axis, wrap in zip((0x2802, 0x2803, 0x8072), use["wrap"]):
            gl.SamplerParameteri(sampler, axis, WRAPS[wrap])
        gl.SamplerParameterfv(sampler, 0x1004, floats(use["border"]))
        if use["compare"]:
            gl.SamplerParameteri(sampler, 0x884C, 0x884E)
            gl.SamplerParameteri(sampler, 0x884D, COMPARES[use["compare"]])
        gl.BindSampler(use["binding"], sampler)
        gl.BindTextureUnit(use["binding"], self.textures[use["texture"]]["name"])

    def bind_attributes(self, draw: Json, names: list[str]) -> None:
        gl = self.gl
        gl.BindVertexArray(gl.create("VertexArrays"))
        sources = [(self.buffers[draw[key]], key == "instances")
                   for key in ("vertices", "instances") if draw[key] is not None]
        for location, name in enumerate(names):
            buffer, per_instance = next(source for source in sources if name in source[0]["attributes"])
            attribute = buffer["attributes"][name]
            gl.EnableVertexAttribArray(location)
            gl.VertexAttribFormat(location, attribute["components"], FLOAT, 0, 0)
            gl.BindVertexBuffer(location, buffer["name"], C.c_size_t(attribute["offset"]), buffer["stride"])
            gl.VertexBindingDivisor(location, per_instance)

    def draw(self, draw: Json, uniforms: int) -> None:
        gl, shader = self.gl, self.frame["shaders"][draw["shader"]]
        gl.UseProgram(self.programs[draw["shader"]])
        self.set_raster_and_depth(draw["state"])
        self.set_stencil_and_blend(draw["state"])
        self.bind_attributes(draw, shader["attributes"])
        for use in draw["textures"]:
            self.bind_texture(use)
        if shader["uniform_bytes"]:
            block = C.c_size_t(draw["uniform_offset"]), C.c_size_t(shader["uniform_bytes"])
            gl.BindBufferRange(0x8A11, 0, uniforms, *block)
        primitive, instances = PRIMITIVES[draw["state"]["primitive"]], draw["instance_count"]
        if draw["indices"] is None:
            gl.DrawArraysInstanced(primitive, draw["first"], draw["count"], instances)
        else:
            gl.BindBuffer(0x8893, self.buffers[draw["indices"]]["name"])
            gl.DrawElementsInstanced(primitive, draw["count"], UINT, C.c_size_t(4 * draw["first"]), instances)

    def run_pass(self, step: Json) -> None:
        gl, target, uniforms = self.gl, self.begin_pass(step), self.load_buffer(step["uniform_file"])
        for draw in step["draws"]:
            self.draw(draw, uniforms)
        self.unmask()
        for color in step["color"]:
            if color["resolve"]:
                samples = self.textures[color["view"]["texture"]]
                area = 0, 0, samples["width"], samples["height"]
                resolved = self.framebuffer({COLOR_ATTACHMENT0: color["resolve"]})
                gl.ReadBuffer(COLOR_ATTACHMENT0 + color["slot"])
                gl.BlitNamedFramebuffer(target, resolved, *area, *area, 0x4000, 0x2600)
        if error := gl.GetError():
            sys.exit(f"replay: OpenGL error {error:#x} in pass {step['label']}")

    def final_png(self) -> bytes:
        final = self.textures["final"]
        pitch = 4 * final["width"]
        texels = C.create_string_buffer(pitch * final["height"])
        self.gl.GetTextureImage(final["name"], 0, RGBA, UBYTE, len(texels), texels)
        rows = b"".join(b"\0" + C.string_at(C.byref(texels, pitch * y), pitch) for y in range(final["height"]))
        header = struct.pack(">IIBBBBB", final["width"], final["height"], 8, 6, 0, 0, 0)
        chunks = b"IHDR" + header, b"IDAT" + zlib.compress(rows), b"IEND"
        return b"\x89PNG\r\n\x1a\n" + b"".join(
            struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--math", choices=("native", "exact"), default="native")
    args = parser.parse_args()
    replay = Replay(args.folder, args.math)
    for step in replay.frame["passes"]:
        replay.run_pass(step)
    args.output.write_bytes(replay.final_png())


if __name__ == "__main__":
    main()
