"""Players made of code. A bot gets the `View` of its seat and returns orders; it knows nothing but the engine."""

from collections.abc import Callable
from random import Random

from pbem.bots.advice import button_orders
from pbem.bots.hard import hard_orders
from pbem.bots.simple import easy_orders, greedy_orders, random_orders
from pbem.bots.tuned import tuned_orders
from pbem.engine.orders import Order
from pbem.engine.state import View

Bot = Callable[[View, Random], list[Order]]

LEVELS: dict[str, Callable[[View], list[Order]]] = {"easy": easy_orders, "tuned": tuned_orders, "hard": hard_orders}
"""The bots that can fill a seat. The same view always gives the same orders."""

BOTS: dict[str, Bot] = {
    "easy": lambda view, _: easy_orders(view),
    "tuned": lambda view, _: tuned_orders(view),
    "hard": lambda view, _: hard_orders(view),
    "button": lambda view, _: button_orders(view),
    "greedy": lambda view, _: greedy_orders(view),
    "random": random_orders,
}
