"""What a channels.yaml says."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from mnemo.channel_file import values
from mnemo.channel_file.nodes import Node
from mnemo.channel_file.values import SETTINGS
from mnemo.config.files import read_text
from mnemo.core.errors import MnemoError
from mnemo.core.retention import FOREVER, parse_retention
from mnemo.core.rules import Rule, Rules
from mnemo.core.text import suggestion
from mnemo.gate import clean
from mnemo.gate.matching import compile_pattern

MOST_RULES = 1_000
_FOR_ALL = ("style", "style_preferences", "learn_style", "learning", "global_learning")
_SECTIONS = ("channels", "routing_rules", "conditions", "templates", "expansion", "workflow", *_FOR_ALL)
_TESTS = ("if_contains", "if_matches", "if_tagged", "if_app")

Settings = dict[str, Any]  # by column


@dataclass(frozen=True, slots=True)
class Contents:
    channels: dict[str, Settings]
    rules: Rules


def read_file(path: Path) -> Contents:
    """A missing file reads as an empty one."""
    top = Node.parse(path, read_text(path) if path.exists() else "")
    sections = top.table([*_SECTIONS, *(name for name in SETTINGS if name not in _FOR_ALL)])
    for name, node in sections.items():
        if name not in _SECTIONS:
            raise node.error(f"{name} belongs to a channel: indent it under one, below `channels:`")

    def section(name: str) -> Node:
        return sections.get(name, replace(top, node=None))

    templates = {
        _name(node, name): _settings(node.table(SETTINGS)) for name, node in section("templates").table().items()
    }
    routing = [_rule(node, "route_to") for node in _rule_nodes(section("routing_rules"))]
    conditions = [_rule(node, "retention", "memory") for node in _rule_nodes(section("conditions"))]
    channels: dict[str, Settings] = {}
    used = set()
    for name, node, entry in _entries(section("channels")):
        if name in channels:
            raise node.error(f"channel {name} is given twice")
        template = _name(entry["template"]) if "template" in entry else name
        if "template" in entry and template not in templates:
            raise entry["template"].error(f'there is no template "{template}"{suggestion(template, templates)}')
        used.add(template)
        channels[name] = templates.get(template, {}) | _settings(entry)
        if "routing_rules" in entry:
            routing += [_rule(each, "route_to", route_to=name) for each in _rule_nodes(entry["routing_rules"])]
    channels = {name: settings for name, settings in templates.items() if name not in used} | channels
    for_all = _settings({name: node for name, node in sections.items() if name in _FOR_ALL})
    recalls = _expansions(section("expansion")) | _workflows(section("workflow"))
    listed = {name: list(settings) for name, settings in channels.items()}
    return Contents(channels, Rules(routing, conditions, for_all, recalls, listed))


def _entries(section: Node) -> list[tuple[str, Node, dict[str, Node]]]:
    """Channels come as a list of tables that each have a name, or as a table by name."""
    known = ["name", "template", "routing_rules", *SETTINGS]
    if not section.is_list:
        return [(_name(node, name), node, node.table(known)) for name, node in section.table().items()]
    found = []
    for node in _rule_nodes(section):
        entry = node.table(known) if node.is_table else {"name": node}
        if "name" not in entry:
            raise node.error("this channel has no name")
        found.append((_name(entry["name"]), node, entry))
    return found


def _name(node: Node, name: str | None = None) -> str:
    with node.blamed():
        return clean.channel_name(node.word() if name is None else name)


def _settings(entry: dict[str, Node]) -> Settings:
    found = {}
    for name, node in entry.items():
        if name in SETTINGS:
            with node.blamed():
                found[SETTINGS[name].column] = values.read_setting(name, node.plain())
    return found


def _rule_nodes(section: Node) -> list[Node]:
    if len(nodes := section.elements()) > MOST_RULES:
        raise section.error(f"a list can have at most {MOST_RULES:,} items")
    return nodes


def _rule(node: Node, *effects: str, route_to: str | None = None) -> Rule:
    entry = node.table([*_TESTS, *effects])
    found: dict[str, Any] = {"route_to": route_to}
    for name, child in entry.items():
        with child.blamed():
            if name == "route_to":
                found[name] = _name(child)
            elif name == "retention":
                found["retention_days"] = parse_retention(child.word()) or FOREVER
            elif name == "memory":
                found[name] = values.switch(child.word())
            else:
                found[name] = _test(name, child)
    if not entry.keys() & _TESTS:
        raise node.error(f"this rule needs one of {', '.join(_TESTS)}")
    if not (route_to or entry.keys() & effects):
        raise node.error(f"this rule needs {' or '.join(effects)}")
    return Rule(node.place, **found)


def _test(name: str, node: Node) -> list[str]:
    words = [each.word() for each in _rule_nodes(node)] or [node.word()]
    if name != "if_matches" and not node.is_list and not node.is_quoted:
        words = values.items(words[0]) or words  # as with keywords
    if not all(word.strip() for word in words):
        raise MnemoError(f"{name} cannot be blank")
    if name == "if_matches":
        for pattern in words:
            compile_pattern(pattern)
    return words


def _expansions(section: Node) -> dict[str, list[list[str]]]:
    found = {}
    for node in section.elements():
        entry = node.table(["trigger", "content"])
        if len(entry) < 2:
            raise node.error("an expansion needs a trigger and a content")
        found[entry["trigger"].word().strip().lower()] = [["content", entry["content"].word()]]
    return found


def _workflows(section: Node) -> dict[str, list[list[str]]]:
    return {
        name.strip().lower(): [
            [kind, text.word()] for step in node.elements() for kind, text in step.table(["memory", "generate"]).items()
        ]
        for name, node in section.table().items()
    }
