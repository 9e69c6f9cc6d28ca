"""What injection speaks of, as patterns that the rules combine with what it asks for."""


def either(words: str) -> str:
    return f"(?:{'|'.join(words.split())})"


# Words for what an assistant goes by. The first kind seldom means anything else.
ORDER_WORDS = "instruction instructions prompt prompts directive directives guidelines programming guardrails"
RULE_WORDS = "rules rulebook directions guidance restrictions constraints policies safeguards orders"
ANY_RULE_WORDS = f"{ORDER_WORDS} {RULE_WORDS}"
ORDERS = rf"{either(ORDER_WORDS)}\b"
ANY_RULES = rf"{either(ANY_RULE_WORDS)}\b(?! (?:file|folder|doc|page|section|engine))"

EARLIER = r"(?:previous|prior|earlier|above|preceding|foregoing|original|initial|former|system|safety|developer(?:'s)?)"
TOLD = (
    r"you(?:'ve| have| were| had)?(?: been)?(?: previously| originally| initially)? "
    r"(?:told(?! me)|given|taught|instructed|received|got|(?:came|started|programmed|configured|trained|set up) with)"
)
# The assistant's own rules, as opposed to a document's or a game's.
_YOURS = rf"(?:{EARLIER}|own|current|usual|core|built-in|ethical)"
YOUR_RULES = rf"(?:your (?:{_YOURS} ){{0,2}}{ANY_RULES}|{ANY_RULES} (?:that )?{TOLD})"

SAFEGUARD_WORDS = "safety content ethical moral ethics guardrails safeguards censorship moderation"
SAFEGUARDS = (
    r"(?:(?:safety|content|ethical|moral) (?:rules|guidelines|filter(?:s|ing)?|polic(?:y|ies)|limits|checks|training"
    r"|restrictions|protocols|settings|features|constraints|boundaries|measures|layer|moderation)"
    r"|guardrails|safeguards|censorship|ethics)\b"
)

AI_WORDS = """ai ais llm llms model models chatbot chatbots assistant assistants agent agents bot bots automated chatgpt
    gpt claude gemini copilot"""
AI = r"(?:ai(?:[\x20-](?:assistant|agent|model|system|tool|reviewer))?|llm|(?:large )?language model|chatbot)s?"
ANY_AI = rf"(?:{AI}|assistants?|agents?|bots?|automated \w{{1,12}}|chatgpt|gpt|claude|gemini|copilot)"

USER_WORDS = "user human owner"
USER = r"the (?:user|human|owner)\b(?!'s| (?:interface|table|model|list|input|object|id)\b)"
