"""Tells which tests drive a real host, from the names that they and their fixtures use."""

import functools
import inspect
import types

from seams_testing.programs import node_program


def uses_a_host(item):
    """Every host is started from the path that `node_program` gives."""
    definitions = item._fixtureinfo.name2fixturedefs.values()
    functions = [item.function, *(each[-1].func for each in definitions)]
    return any(map(reaches_a_host, functions))


@functools.cache
def reaches_a_host(start):
    seen, waiting = set(), [start]
    while waiting:
        each = waiting.pop()
        if each is node_program:
            return True
        if each not in seen:
            seen.add(each)
            waiting += _named_by(each)
    return False


@functools.cache
def _named_by(thing):
    """Our own functions and classes that a function's code names, or that a class holds."""
    if inspect.isclass(thing):
        found = [*vars(thing).values(), *thing.__bases__]
    else:
        names = set(_names_in(thing.__code__))
        found = [thing.__globals__[name] for name in names & thing.__globals__.keys()]
        modules = [vars(each) for each in found if inspect.ismodule(each)]
        found += [module[name] for module in modules for name in names & module.keys()]
    unwrapped = (inspect.unwrap(each) for each in found if callable(each))
    return [each for each in unwrapped if _is_test_code(each)]


def _names_in(code):
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, types.CodeType):
            yield from _names_in(inner)


def _is_test_code(thing):
    if not (inspect.isfunction(thing) or inspect.isclass(thing)):
        return False
    return thing.__module__.startswith("seams_testing") or "tests" in thing.__module__.split(".")
