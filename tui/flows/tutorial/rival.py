"""The learner's rival in the tutorial."""

from anthill.actions import Accept, Action, Ask, Pass
from anthill.bots.normal import EasyBot
from anthill.view import View


class TutorialRival(EasyBot):
    """An `easy` bot that plays so as to give the learner something to learn from.

    It accepts every trade that it can pay for, and never hits back. It attacks the largest stack
    that it can reach, since that is the likeliest to be able to defend.
    """

    def choose(self, view: View) -> Action:
        if view.ask is Ask.TRADE and view.payments():
            return Accept(view.payments()[0])
        if view.ask is Ask.DEFEND:
            return Pass()
        if view.ask is Ask.FIGHT and view.attacks():
            return max(view.attacks(), key=lambda attack: view.ants[attack.target])
        return super().choose(view)
