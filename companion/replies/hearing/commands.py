"""Hearing "louder", "slower" or "say that again". Only a turn that holds nothing else counts, so no story does."""

from enum import StrEnum

from companion.replies.lexicon import Line

_LONGEST = 200


class Command(StrEnum):
    LOUDER = "louder"
    QUIETER = "quieter"
    SLOWER = "slower"
    FASTER = "faster"
    AGAIN = "again"


_OPPOSED = ({Command.LOUDER, Command.QUIETER}, {Command.SLOWER, Command.FASTER})


def find_commands(line: Line) -> list[Command]:
    if len(line.folded) > _LONGEST:
        return []
    if line.has("commands.puzzled"):
        return [Command.AGAIN]
    if line.has("commands.of_herself"):
        return []
    found: set[Command] = set()
    for clause in line.clauses:
        rest = clause.text
        for command in Command:
            rest, count = line.lexicon[f"commands.{command}"].subn(" ", rest)
            found |= {command} if count else set()
        if line.lexicon["commands.filler"].sub("", rest).strip(" 、-'"):
            return []
    return [] if any(pair <= found for pair in _OPPOSED) else [command for command in Command if command in found]
