class Refused(Exception):
    """A refusal whose text is written for the caller."""
