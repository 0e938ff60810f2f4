"""Commands that are each understood may still repeat, replace or take back one another. Such a mail is a question."""

from collections.abc import Sequence

from pbem.engine.orders import Buy, Pass, Sell
from pbem.reading.commands import Command, Request
from pbem.reading.language.reasons import Misread
from pbem.reading.language.statements import Statement

_TAKING_BACK = (Request("CANCEL"), Request("UNDO"), Request("STOP"))
_WITH_ORDERS = (Request("YES"), Request("TRY"), Request("READY"), Request("WAIT"))


def check_together(statements: Sequence[Statement]) -> None:
    _check_repeats(statements)
    everything = [command for statement in statements for command in statement.commands]
    has_moves = any(not isinstance(command, Request | Pass) for command in everything)
    has_orders = any(not isinstance(command, Request) for command in everything)
    follows_order = False
    for statement in statements:
        for command in list(statement.commands):
            is_request = isinstance(command, Request)
            if command == Request("NO") and set(everything) == {command, Pass()} and not follows_order:
                statement.commands.remove(command)  # "no thanks, nothing this turn"
            elif command == Request("NO") and len(set(everything)) > 1:
                statement.commands.remove(command)
                statement.ask(Misread.MAY_CHANGE_ORDERS, has_fix=has_orders and not follows_order)
            elif command in _TAKING_BACK and follows_order and not statement.line.isupper():
                statement.ask(Misread.MAY_CHANGE_ORDERS, has_fix=False)
            elif command == Request("WAIT") and follows_order and _interrupts(statement, statements[-1]):
                statement.ask(Misread.NOT_SURE)
            elif isinstance(command, Pass) and has_moves and not statement.is_plain:
                statement.ask(Misread.ADDS_OR_REPLACES, has_fix=not follows_order)
            elif is_request and has_orders and not statement.is_plain and command not in _WITH_ORDERS:
                statement.ask(Misread.NOT_SURE)  # "I'm away until Monday" may only say why the orders come early
            follows_order = follows_order or not is_request


def _interrupts(statement: Statement, last: Statement) -> bool:
    """As "wait!" and "wait wait" do, and a "wait" that more orders follow."""
    has_more = last is not statement and any(not isinstance(command, Request) for command in last.commands)
    is_urgent = statement.line.endswith(("!", "..", "…")) or statement.commands.count(Request("WAIT")) > 1
    return not statement.line.isupper() and (has_more or is_urgent)


def _subject(command: Command) -> object:
    """What two commands share if the second may repeat or correct the first."""
    return (type(command), command.company) if isinstance(command, Buy | Sell) else command


def _check_repeats(statements: Sequence[Statement]) -> None:
    """Two canonical orders are two orders. In a person's own words, the second may only say the first again."""
    seen: dict[object, Statement] = {}
    for statement in statements:
        for command in list(statement.commands):
            earlier = seen.get(_subject(command))
            seen[_subject(command)] = earlier or statement
            if earlier is None or (statement.is_plain and earlier.is_plain):
                continue
            is_all = isinstance(command, Sell) and command.count is None
            times = earlier.commands.count(command)
            is_repeat = (is_all and times > 1) if earlier is statement else times > 0
            if is_repeat:
                statement.commands.remove(command)
                if not (isinstance(command, Request | Pass) or is_all):
                    statement.ask(Misread.ADDS_OR_REPLACES)
            elif isinstance(command, Buy | Sell):
                statement.ask(Misread.ADDS_OR_REPLACES, has_fix=False)
