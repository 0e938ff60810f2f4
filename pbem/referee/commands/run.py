"""Runs the commands of one mail, in the order of their ranks."""

from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from pbem.reading.commands import NotAllowed, Request, Said
from pbem.referee import commands
from pbem.referee.caller import Caller, Refusal, Refused, Why
from pbem.referee.changes import Changes
from pbem.referee.commands import lobby, orders
from pbem.verbs import Argument, Reach, verb_of


@cache
def handlers() -> dict[str, Callable[..., Changes]]:
    modules = [import_module(f"{commands.__name__}.{each.name}") for each in iter_modules(commands.__path__)]
    functions = ((name, function) for module in modules for name, function in vars(module).items())
    return {name.removeprefix("on_").upper(): function for name, function in functions if name.startswith("on_")}


def run_commands(caller: Caller, said: Sequence[Said]) -> Changes:
    """Raises `Refused`. Orders alone are checked before anything changes; for the rest, whoever calls must undo."""
    game_orders = [each for each in said if not isinstance(each.command, Request)]
    requests = [each for each in said if isinstance(each.command, Request)]
    is_trial = any(each.command == Request("TRY") for each in requests)
    if sum(verb_of(each.command).reach is Reach.ENTRY for each in requests) > 1:
        raise Refused([NotAllowed("", Why.ONE_GAME)])
    if is_trial and not game_orders:
        raise Refused([NotAllowed("", Why.NO_ORDERS)])
    if is_trial:
        requests = [each for each in requests if not verb_of(each.command).steers_orders]
    changes: Changes = []
    for each in sorted([*game_orders[:1], *requests], key=lambda each: verb_of(each.command).rank):
        try:
            if isinstance(each.command, Request):
                changes += _run(caller, each.command, beside_orders=bool(game_orders))
            else:
                caller.check_allowed(verb_of(each.command))
                changes += orders.take(caller, game_orders, is_trial=is_trial)
        except Refusal as refusal:
            raise Refused([NotAllowed(each.line, refusal.reason, refusal.detail)]) from None
        caller = caller.after(changes)
    try:
        changes += lobby.begin_if_full(caller)
    except Refusal as refusal:
        raise Refused([NotAllowed("", refusal.reason, refusal.detail)]) from None
    return changes


def _run(caller: Caller, request: Request, *, beside_orders: bool) -> Changes:
    verb, args = verb_of(request), request.args
    if verb.stands_alone and beside_orders:
        raise Refusal(Why.ALONE)
    if verb.argument is Argument.OPTIONAL_GAME and args:
        named = caller.tx.table_named(args[0])
        if named is None or named.member(caller.address) is None:
            raise Refusal(Why.NO_SUCH_GAME, args[0])
        if named is not caller.table:
            raise Refusal(Why.ONE_GAME)
        args = ()
    caller.check_allowed(verb)
    return handlers()[verb.name](caller, *args)
