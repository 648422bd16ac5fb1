"""What pgr raises."""


class Error(Exception):
    """The base of pgr's exceptions."""


class InputError(Error, ValueError):
    """A text, a triple or an option cannot be used."""


class ProgramError(Error, ValueError):
    """A program is not valid, or spells a relation that the graph lacks."""


class LimitError(Error):
    """A text or a run is past a limit, which the message names."""


class GraphError(Error):
    """The graph's file or server failed."""


class ModelError(Error):
    """The encoder or the chat model failed."""
