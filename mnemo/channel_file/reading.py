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
_OF_A_CHANNEL = ("name", "template", "routing_rules", *SETTINGS)
_TESTS = ("if_contains", "if_matches", "if_tagged", "if_app")

Settings = dict[str, Any]  # by column


@dataclass(frozen=True, slots=True)
class Contents:
    channels: dict[str, Settings]
    rules: Rules


def read_file(path: Path) -> Contents:
    """A missing file reads as an empty one. A section that comes again adds to the first."""
    sections: dict[str, list[Node]] = {name: [] for name in _SECTIONS}
    for part in Node.parse(path, read_text(path) if path.exists() else "").parts():
        for name, node in part.table(dict.fromkeys([*_SECTIONS, *SETTINGS])).items():
            if name not in _SECTIONS:
                raise node.error(f"{name} belongs to a channel: indent it under one, below `channels:`")
            sections[name].append(node)

    templates = {
        name: _settings(node.table(SETTINGS))
        for name, node in _once("template", [(_name(each, name), each) for name, each in _named(sections["templates"])])
    }
    routing = [_rule(node, "route_to") for node in _items(*sections["routing_rules"])]
    conditions = [_rule(node, "retention", "memory") for node in _items(*sections["conditions"])]
    channels: dict[str, Settings] = {}
    used = set()
    for name, node in _once("channel", [each for section in sections["channels"] for each in _channels(section)]):
        entry = node.table(_OF_A_CHANNEL)
        template = _name(entry["template"]) if "template" in entry else name
        if "template" in entry and template not in templates:
            raise entry["template"].error(f'there is no template "{template}"{suggestion(template, templates)}')
        used.add(template)
        channels[name] = templates.get(template, {}) | _settings(entry)
        if "routing_rules" in entry:
            routing += [_rule(each, "route_to", route_to=name) for each in _items(entry["routing_rules"])]
    channels = {name: settings for name, settings in templates.items() if name not in used} | channels
    for_all = {name: _for_all(name, sections[name]) for name in _FOR_ALL if sections[name]}
    recalls = _expansions(sections["expansion"]) | _workflows(sections["workflow"])
    listed = {name: list(settings) for name, settings in channels.items()}
    return Contents(channels, Rules(routing, conditions, for_all, recalls, listed))


def _channels(section: Node) -> list[tuple[str, Node]]:
    """They come as a table by name, or as a list of names and of tables that each have a name."""
    if not section.is_list:
        return [(_name(node, name), node) for name, node in section.table().items()]
    found = []
    for node in _items(section):
        if not node.is_table:
            found.append((_name(node), replace(node, node=None)))
        elif name := node.table(_OF_A_CHANNEL).get("name"):
            found.append((_name(name), node))
        else:
            raise node.error("this channel has no name")
    return found


def _named(sections: list[Node]) -> list[tuple[str, Node]]:
    return [pair for section in sections for pair in section.table().items()]


def _once(what: str, named: list[tuple[str, Node]]) -> list[tuple[str, Node]]:
    lines: dict[str, int] = {}
    for name, node in named:
        if name in lines:
            raise node.error(f"{what} {name} is given twice; the first is on line {lines[name]}")
        lines[name] = node.line
    return named


def _for_all(name: str, nodes: list[Node]) -> Any:
    """Each time that it is given, it may add to what was said before, and not contradict it."""
    found, *later = (_settings({name: node})[name] for node in nodes)
    for node, value in zip(nodes[1:], later, strict=True):
        if isinstance(value, dict) and found | value == value | found:
            found |= value
        elif value != found:
            raise node.error(f"{name} contradicts what it says above; the first is on line {nodes[0].line}")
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


def _items(*lists: Node) -> list[Node]:
    if len(nodes := [node for each in lists for node in each.elements()]) > MOST_RULES:
        raise lists[-1].error(f"a list can have at most {MOST_RULES:,} items")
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
    words = [each.word() for each in _items(node)] or [node.word()]
    if name != "if_matches" and not node.is_list and not node.is_quoted:
        words = values.items(words[0]) or words  # as with keywords
    if not all(word.strip() for word in words):
        raise MnemoError(f"{name} cannot be blank")
    if name == "if_matches":
        for pattern in words:
            compile_pattern(pattern)
    return words


def _expansions(sections: list[Node]) -> dict[str, list[list[str]]]:
    found = []
    for node in _items(*sections):
        entry = node.table(["trigger", "content"])
        if len(entry) < 2:
            raise node.error("an expansion needs a trigger and a content")
        found.append((entry["trigger"].word().strip().lower(), entry["content"]))
    return {trigger: [["content", content.word()]] for trigger, content in _once("expansion", found)}


def _workflows(sections: list[Node]) -> dict[str, list[list[str]]]:
    return {
        name: [
            [kind, text.word()] for step in node.elements() for kind, text in step.table(["memory", "generate"]).items()
        ]
        for name, node in _once("workflow", [(name.strip().lower(), node) for name, node in _named(sections)])
    }
