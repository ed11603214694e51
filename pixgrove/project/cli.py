"""The command line. Each command imports only what it needs."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import click

from pixgrove import open_project
from pixgrove.errors import UserError
from pixgrove.project import paths
from pixgrove.project.stage import plain_errors

PLACE = click.Path(path_type=Path, readable=False)


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="pixgrove")
def pixgrove() -> None:
    """See how a collection of images is organised.

    Start with `pixgrove init DIR --source IMAGES`. The other commands work inside DIR.
    """


@pixgrove.command()
@click.argument("folder", metavar="DIR", type=PLACE)
@click.option("--source", metavar="SRC", help="A folder, an archive, or a data set such as mnist.")
@click.option("--labels", metavar="FILE", help="A CSV, TSV, xlsx or Parquet table of labels.")
@click.option("--preset", metavar="NAME", help="A set of params from presets/, such as quick.")
def init(folder: Path, source: str | None, labels: str | None, preset: str | None) -> None:
    """Make a project in DIR, or upgrade its code.

    Without --source the project starts on a small sample. Your own files are never overwritten.
    """
    from pixgrove.project.creating import create_project

    new = create_project(folder.expanduser(), source, labels, preset)
    click.echo(
        f"{'Made' if new else 'Updated'} it. Next: cd {shlex.quote(str(folder))} && pixgrove run"
    )
    if new and source and not preset:
        click.echo("It starts with the pretrained features. To train the others too:")
        click.echo("  pixgrove run -S 'features=[pretrained, cnn, hog_bow, deepcluster]'")


@pixgrove.command()
@click.argument("stages", metavar="[STAGE]...", nargs=-1)
@click.option("--preset", metavar="NAME", help="Write this preset's params to params.yaml first.")
@click.option("-S", "settings", metavar="KEY=VALUE", multiple=True, help="Write this param first.")
def run(stages: tuple[str, ...], preset: str | None, settings: tuple[str, ...]) -> None:
    """Run the stages whose images, params or code changed.

    With STAGE, such as pca@pretrained, only those that it needs. For example:

    pixgrove run -S pca.components=20
    """
    from pixgrove.project.running import run_pipeline

    sys.exit(run_pipeline(paths.find_project(Path()), stages, preset, settings))


@pixgrove.command()
@click.argument("revision", metavar="[REV]", default="HEAD")
@click.option(
    "--max-drop",
    "limits",
    metavar="FILE:KEY=AMOUNT",
    multiple=True,
    help="Fail if this metric falls by more than AMOUNT.",
)
def compare(revision: str, limits: tuple[str, ...]) -> None:
    """Pull, run, and show what changed since a commit.

    Prints the params and metrics that differ from those committed at REV, by default HEAD, as
    Markdown. In GitHub Actions it adds them to the job's summary. For example:

    \b
    pixgrove compare main --max-drop metrics/groups.json:nmi=0.02
    """
    from pixgrove.project import comparing

    comparing.compare(paths.find_project(Path()), revision, limits)


@pixgrove.command()
@click.argument("images", metavar="PATH...", nargs=-1, required=True, type=PLACE)
def predict(images: tuple[Path, ...]) -> None:
    """Label image files or folders with the best classifier.

    Prints CSV: path,label,confidence. Unreadable files are named on stderr, with exit status 1.
    """
    from pixgrove.project.spreadsheets import write_csv

    table = open_project().predict(images)
    write_csv(sys.stdout, table)
    if unreadable := table.attrs["unreadable"]:
        raise UserError("\n".join(f"{path}: {reason}." for path, reason in unreadable.items()))


@pixgrove.command()
@click.argument("image", metavar="PATH")
@click.option("-k", type=click.IntRange(1), default=10, show_default=True, help="How many to list.")
def similar(image: str, k: int) -> None:
    """List the collection's images that are most like one.

    PATH is any image file, or a path from the manifest. Prints CSV: path,label,similarity.
    """
    from pixgrove.project.spreadsheets import write_csv

    write_csv(sys.stdout, open_project().similar(image, k))


@pixgrove.command()
@click.argument("folder", metavar="DIR", type=PLACE)
@click.option(
    "--by",
    type=click.Choice(["group", "label", "macro"]),
    help="Group (the default), class, or macro-category.",
)
@click.option("-k", type=click.IntRange(1), help="Cut the tree into about this many folders.")
@click.option(
    "--clean",
    is_flag=True,
    help="Leave out duplicates and leaks. Without --by, keep the source's own folders.",
)
@click.option("--copy", is_flag=True, default=os.name == "nt", help="Write copies, not links.")
def export(folder: Path, by: str | None, k: int | None, clean: bool, copy: bool) -> None:
    """Sort the collection into folders under the new DIR.

    The source is never changed.
    """
    from pixgrove.project import exporting

    click.echo(exporting.export(open_project(), folder.expanduser(), by, k, copy, clean))


def main() -> None:
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    with plain_errors():
        needs_project = set(sys.argv[1:2]) & (pixgrove.commands.keys() - {"init"})
        if needs_project and not {"-h", "--help"} & set(sys.argv):
            _defer_to(paths.find_project(Path()))
        pixgrove(prog_name="pixgrove")


def _defer_to(root: Path) -> None:
    """Inside a project its own copy of the code runs, as that is what made its results."""
    if not Path(__file__).is_relative_to(root / "pixgrove"):
        start = "import sys; sys.path.insert(0, sys.argv.pop(1)); "
        start += "from pixgrove.project.cli import main; main()"
        sys.exit(subprocess.call([sys.executable, "-P", "-c", start, str(root), *sys.argv[1:]]))


if __name__ == "__main__":  # for a clone of a project, where pixgrove itself is not installed
    main()
