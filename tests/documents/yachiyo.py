"""A model of how Yachiyo reads its files, which shares no code with mnemo."""

import hashlib


def section(text, title):
    lines = [line.strip() for line in text.split("\n")]
    lines = lines[lines.index(f"## {title}") + 1 :]
    return lines[: next((at for at, line in enumerate(lines) if line.startswith("## ")), None)]


def traits(text):
    found = {}
    for trait in dict.fromkeys(line[2:].strip() for line in section(text, "Evolved Traits") if line.startswith("- ")):
        digest = hashlib.sha256(trait.encode()).hexdigest()
        found[next(digest[:length] for length in range(6, 65) if digest[:length] not in found)] = trait
    return list(found.items())


def rows(text, title):
    """It splits at every pipe and undoes no escape. A row whose cells shifted fails here."""
    lines = [line for line in section(text, title) if line.startswith("|")]
    header, _, *body = ([cell.strip() for cell in line.split("|")[1:-1]] for line in lines)
    return [dict(zip(header, cells, strict=True)) for cells in body]
