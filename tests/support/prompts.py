from companion.replies.prompting import prompt_words


def without_guidance(prompt, language="zh-Hans"):
    """Its lines but the guide's move, which a cascade gets for each turn and a vendor once for the call."""
    moves = tuple(move.split("{")[0] for move in prompt_words(language)["moves"].values())
    return [line for line in prompt.splitlines() if line and not line.startswith(moves)]
