"""The actions that change the map without training it."""

from quadrat.gui.actions import Action, Menu, Section
from quadrat.messages import Message

SECTIONS = (Section(Menu.MAP, 40, Action("cleanup", Message("Clean up the map…"), (), "broom")),)
