"""Options that several commands share, declared once as the fields of a dataclass."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import wraps
from inspect import Parameter, signature
from typing import Any


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Shows Typer a dataclass's fields in place of the dataclass. Groups may share a field."""
    groups: dict[str, Any] = {}
    options: dict[str, Parameter] = {}
    for name, parameter in signature(command).parameters.items():
        if isinstance(parameter.annotation, type) and is_dataclass(parameter.annotation):
            groups[name] = parameter.annotation
            options |= signature(parameter.annotation).parameters
        else:
            options[name] = parameter

    @wraps(command)
    def run(**values: Any) -> None:
        for name, group in groups.items():
            values[name] = group(**{field.name: values[field.name] for field in fields(group)})
        command(**{name: values[name] for name in signature(command).parameters})

    flat = [option.replace(kind=Parameter.KEYWORD_ONLY) for option in options.values()]
    run.__signature__ = signature(command).replace(parameters=flat)  # type: ignore[attr-defined]
    run.__annotations__ = {name: option.annotation for name, option in options.items()}
    return run
