"""Compile kernels and entries with Numba, through our own cache.

This file uses Numba's private API, so a new version may break it (see `jit/versions.py`). Its dispatcher
and cache are passed by for three reasons. That cache misses changes in other files and does not
survive damage or concurrent writers. The dispatcher compiles a function again for every literal
and integer width. And it optimises and assembles each small function, though only the entry
that inlines them all is ever run.
"""

import inspect
import os
import pickle
import sys
from enum import IntEnum
from functools import cache
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import llvmlite
import numba
import numpy as np
from llvmlite import binding
from numba import types
from numba.core import compiler
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_lock import global_compiler_lock
from numba.core.errors import NumbaError
from numba.core.registry import cpu_target
from numba.core.typed_passes import NativeLowering
from numba.core.typing.templates import AbstractTemplate, signature

from citadels_sim.jit import cache as disk
from citadels_sim.jit.checks import is_users
from citadels_sim.jit.compile_watch import CompileError, blaming_a_newer_numba, current_watch
from citadels_sim.jit.compiled import Compiled
from citadels_sim.jit.digests import digest, globals_read
from citadels_sim.jit.native import (
    calls,
    layers,  # noqa: F401  (importing registers them)
    primitives,  # noqa: F401  (importing registers them)
    vectors,  # noqa: F401  (importing registers them)
)
from citadels_sim.jit.native.checked import CheckedLowering
from citadels_sim.jit.native.structs import value_type
from citadels_sim.jit.records import Record

BOUNDS_CHECKS = bool(numba.config.BOUNDSCHECK)  # NUMBA_BOUNDSCHECK=1 checks the package's own kernels too

_SCALARS = {int: types.int64, float: types.float64, bool: types.boolean, None: types.none}
_NEEDLESS_PASSES = {"WithLifting", "InlineInlinables", "NopythonRewrites", "DumpParforDiagnostics"}
_SOURCES = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
_target = cpu_target.target_context


@cache
def _toolchain() -> str:
    versions = sys.version, numba.__version__, llvmlite.__version__, np.__version__
    settings = sorted(item for item in os.environ.items() if item[0].startswith("NUMBA_"))
    return digest(_SOURCES, versions, settings, BOUNDS_CHECKS, _target.codegen().magic_tuple())


def _declared_type(annotation: Any) -> Any:
    """The Numba type that an annotation fixes, if it fixes one."""
    if isinstance(annotation, type) and issubclass(annotation, Record):
        return value_type(annotation.dtype)
    return _SCALARS.get(annotation)


def _declared_parameters(function: FunctionType) -> list[Any]:
    return [_declared_type(each.annotation) for each in inspect.signature(function).parameters.values()]


def _key(source: Compiled, parameters: tuple[Any, ...], kind: str) -> str:
    content = digest(kind, source.fingerprint, [str(each) for each in parameters], _toolchain())
    return f"{source.__name__}_{content}"


def _as_constant(value: Any) -> Any:
    """Enum members become plain integers, which compile faster and work wherever integers do."""
    if isinstance(value, IntEnum):
        return int(value)
    if isinstance(value, type) and issubclass(value, IntEnum):
        members = ModuleType(value.__name__)
        vars(members).update({name: int(member) for name, member in value.__members__.items()})
        return members
    if isinstance(value, type) and issubclass(value, Record):
        return value_type(value.dtype)
    return value


class _Pipeline(compiler.CompilerBase):
    """Numba's passes, less those for what a kernel cannot have. Most of them analyse the whole function again."""

    def define_pipelines(self) -> list[Any]:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.passes[:] = [each for each in passes.passes if each[0].__name__ not in _NEEDLESS_PASSES]
        if self.state.func_id.func.is_checked:
            passes.passes[:] = [
                (CheckedLowering if step is NativeLowering else step, words) for step, words in passes.passes
            ]
        passes.finalize()
        return [passes]


def _compile(source: Compiled, key: str, parameters: tuple[Any, ...], library: Any) -> Any:
    if watch := current_watch.get():
        watch.functions += 1
        watch.on_compile()
    function, is_checked = source.frozen, is_users(source.function)
    names = {name: _as_constant(value) for name, value in globals_read(function).items()}
    twin = FunctionType(function.__code__, {"__name__": __name__, **names}, closure=function.__closure__)
    # Numba numbers its symbols anew in each process, so cached code would clash without the key.
    twin.__qualname__ = key
    vars(twin).update(
        is_checked=is_checked, fingerprint=source.fingerprint, guard_of_exits=source.guard_of_exits
    )
    is_inlined = isinstance(library, _InlinedLibrary)
    flags = compiler.Flags()
    flags.nrt = False
    flags.error_model = "numpy"
    flags.boundscheck = BOUNDS_CHECKS
    flags.no_cfunc_wrapper = True
    flags.forceinline = is_inlined
    flags.no_compile = flags.no_cpython_wrapper = is_inlined or isinstance(library, _TrampolineLibrary)
    flags.release_gil = flags.noalias = not is_inlined
    result = _declared_type(function.__annotations__["return"])
    try:
        return compiler.compile_extra(
            cpu_target.typing_context, _target, twin, parameters, result, flags, {}, library, _Pipeline
        )
    except NumbaError as error:  # each caller would wrap one of Numba's own in another page of text
        raise CompileError(f"`{function.__name__}` does not compile. {error}", is_checked) from None


class _InlinedLibrary(JITCodeLibrary):
    """LLVM code that is only ever linked into an entry, which optimises and assembles it."""

    is_cold = False

    def add_ir_module(self, module: Any) -> None:
        if self.is_cold:
            attributes = next(each for each in module.functions if self.name in each.name).attributes
            attributes.discard("alwaysinline")
            attributes.add("noinline")
            attributes.add("cold")
        super().add_ir_module(module)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True


class _EntryLibrary(JITCodeLibrary):
    """Loops over a few seats or cards are too short to repay unrolling or vectorising, so neither is done."""

    has_trampoline = False

    def add_ir_module(self, module: Any) -> None:
        if not self.has_trampoline:  # the entry itself comes first, and then its wrapper for Python
            calls.add_trampoline(next(each for each in module.functions if self.name in each.name))
            self.has_trampoline = True
        super().add_ir_module(module)

    def _get_module_for_linking(self) -> Any:
        """Keep only the names, as the cache needs no more. Nothing links an entry in, and its code is slow to read."""
        module = self._final_module
        defined = (each for each in (*module.functions, *module.global_variables) if not each.is_declaration)
        names = (each.name for each in defined if each.name)
        return binding.parse_assembly("\n".join(f'@"{name}" = global i8 0' for name in names))

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage == binding.Linkage.linkonce_odr:  # a kernel, which no other entry shares
                function.linkage = binding.Linkage.internal
        self._optimize(speed_level=1 if BOUNDS_CHECKS else 3)

    def _optimize(self, speed_level: int) -> None:
        options = binding.create_pipeline_tuning_options(speed_level=speed_level)
        options.loop_unrolling = options.loop_vectorization = options.loop_interleaving = False
        builder = binding.create_pass_builder(self._codegen._tm, options)
        builder.getModulePassManager().run(self._final_module, builder)


class _TrampolineLibrary(_EntryLibrary):
    """An entry that only kernels call. Its trampoline has a copy of it, so the original need not be assembled."""

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if self.name in function.name and not function.name.startswith(calls.trampoline_name("")):
                function.linkage = binding.Linkage.internal
        super()._optimize_final_module()


class _ProgramLibrary(_EntryLibrary):
    """Code that comes as LLVM's text, and that Numba has no part in."""

    def _optimize_final_module(self) -> None:
        self._optimize(speed_level=2)


_programs: dict[str, Any] = {}  # machine code is never unloaded, so none is loaded twice


@global_compiler_lock
def assembled(text: str, fingerprint: str) -> Any:
    """Return a library of the functions that LLVM's text defines."""
    if fingerprint not in _programs:
        _programs[fingerprint] = _assembled(text, f"program_{digest(fingerprint, _toolchain())}")
    return _programs[fingerprint]


def _assembled(text: str, key: str) -> Any:
    if stored := disk.load(key):
        return _target.codegen().unserialize_library(pickle.loads(stored))
    if watch := current_watch.get():
        watch.functions += 1
        watch.on_compile()
    library, module = _ProgramLibrary(_target.codegen(), key), binding.parse_assembly(text)
    module.triple, module.data_layout = library._final_module.triple, library._final_module.data_layout
    library.enable_object_caching()
    library._final_module.link_in(module)
    _save(key, library, library.serialize_using_object_code())
    return library


def _inlined(kernel: Compiled, key: str, parameters: tuple[Any, ...]) -> tuple[Any, Any]:
    """The description and the code of a kernel."""
    library = _InlinedLibrary(_target.codegen(), key)
    if stored := disk.load(key):
        description, bitcode = pickle.loads(stored)
        library._final_module = binding.parse_bitcode(bitcode)
        library._finalize_final_module()
        return description, library
    library.is_cold = kernel.is_cold
    description = _compile(kernel, key, parameters, library).fndesc
    description.inline = not kernel.is_cold
    library._ensure_finalized()
    description.typemap = description.calltypes = description.global_dict = None
    _save(key, library, (description, library._final_module.as_bitcode()))
    return description, library


def _save(key: str, library: Any, content: Any) -> None:
    if not library.has_dynamic_globals:  # such code holds addresses of this process
        disk.save(key, pickle.dumps(content))


def callable_type(source: Compiled) -> Any:
    """The Numba type that lets compiled code call a kernel."""
    function = source.frozen
    declared = _declared_parameters(function)
    signatures: dict[tuple[Any, ...], Any] = {}

    class Template(AbstractTemplate):
        key, kernel = function, source

        def generic(self, arguments: Any, keywords: Any) -> Any:
            if keywords or len(arguments) != len(declared):
                return None
            parameters = tuple(
                fixed or types.unliteral(given) for fixed, given in zip(declared, arguments, strict=True)
            )
            if not all(map(self.context.can_convert, arguments, parameters)):
                return None
            if parameters not in signatures:
                key = _key(source, parameters, "kernel")
                description, library = _inlined(source, key, parameters)
                _target.insert_user_function(function, description, [library])
                signatures[parameters] = signature(description.restype, *parameters)
            return signatures[parameters]

    return types.Function(Template)


@global_compiler_lock
def compile_ahead(kernel: Compiled, kernel_type: Any) -> None:
    parameters = tuple(_declared_parameters(kernel.function))
    if None not in parameters and not disk.has(_key(kernel, parameters, "kernel")):
        _target.refresh()
        kernel_type.get_call_type(cpu_target.typing_context, parameters, {})


def _argument_type(argument: Any) -> Any:
    return value_type(argument.dtype) if isinstance(argument, np.void) else numba.typeof(argument)


def _passed(argument: Any) -> Any:
    """A record goes as its bytes. Asked for its address, it would first spell out every field."""
    return np.frombuffer(argument, np.uint8) if isinstance(argument, np.void) else argument


class NativeEntry:
    """The machine code of an entry, for each list of types that it is called with."""

    def __init__(self, source: Compiled) -> None:
        self.source, self.function = source, source.function
        self.declared = _declared_parameters(source.function)
        self.compiled: dict[tuple[Any, ...], Any] = {}
        self.checked: dict[tuple[Any, ...], Any] = {}
        self._address = 0

    @global_compiler_lock
    def address(self) -> int:
        if self._address:
            return self._address
        if self.function.__annotations__["return"] is int:
            self._library, name = self._trampoline_alone()
        else:
            result = self._for(tuple(self.declared))
            self._library, name = result.library, result.fndesc.llvm_func_name
        self._address = int(self._library.get_pointer_to_function(calls.trampoline_name(name)))
        return self._address

    @blaming_a_newer_numba()
    def _trampoline_alone(self) -> tuple[Any, str]:
        key = _key(self.source, tuple(self.declared), "trampoline")
        if stored := disk.load(key):
            code, name = pickle.loads(stored)
            return _target.codegen().unserialize_library(code), name
        library = _TrampolineLibrary(_target.codegen(), key)
        library.enable_object_caching()
        name = _compile(self.source, key, tuple(self.declared), library).fndesc.llvm_func_name
        _save(key, library, (library.serialize_using_object_code(), name))
        return library, name

    def call(self, *arguments: Any) -> Any:
        kinds = tuple(
            (each.dtype, each.ndim, each.flags.c_contiguous, each.flags.writeable)
            if isinstance(each, np.ndarray)
            else getattr(each, "dtype", None)
            for each in arguments
        )
        if kinds not in self.checked:
            self.checked[kinds] = self._for(self._parameters(arguments)).entry_point
        return self.checked[kinds](*map(_passed, arguments))

    def _parameters(self, arguments: tuple[Any, ...]) -> tuple[Any, ...]:
        parameters = []
        for fixed, argument in zip(self.declared, arguments, strict=True):
            given = fixed if fixed in _SCALARS.values() else _argument_type(argument)
            if fixed not in (None, given):
                raise TypeError(f"`{self.function.__name__}` was given the wrong kind of record")
            parameters.append(given)
        return tuple(parameters)

    @global_compiler_lock
    @blaming_a_newer_numba()
    def _for(self, parameters: tuple[Any, ...]) -> Any:
        if parameters not in self.compiled:
            key = _key(self.source, parameters, "entry")
            if stored := disk.load(key):
                result = compiler.CompileResult._rebuild(_target, *pickle.loads(stored))
            else:
                library = _EntryLibrary(_target.codegen(), key)
                library.enable_object_caching()
                result = _compile(self.source, key, parameters, library)
                result.fndesc.global_dict = None
                _save(key, result.library, result._reduce())
            self.compiled[parameters] = result
        return self.compiled[parameters]
