"""See how a collection of images is organised."""

from os import PathLike
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pixgrove.project.api import Project


def open_project(folder: str | PathLike[str] = ".") -> Project:
    """The results of the project in `folder`, or in a folder above it."""
    from pixgrove.project.api import Project  # here, so that stages and --help start fast

    return Project(folder)
