"""Connects mnemo to the programs that use it, by editing their settings files."""

from mnemo.clients.known import CLIENTS
from mnemo.clients.launch import Launch
from mnemo.clients.plans import Change, Plan, State, Status, apply, list_clients, plan

__all__ = ["CLIENTS", "Change", "Launch", "Plan", "State", "Status", "apply", "list_clients", "plan"]
