"""The two ways in which work ends early without a traceback."""


class UserError(Exception):
    """A mistake that the user can mend. The message names the file or key, and the way out."""


class NotApplicable(UserError):
    """The data cannot support a method, as when a classifier has no labels. Its stage skips."""
