"""Write report/index.html."""

from pixgrove.images.params import DataParams
from pixgrove.project import paths
from pixgrove.project.collection import open_collection
from pixgrove.project.params import load_params
from pixgrove.project.records import write_whole
from pixgrove.project.results import read_results
from pixgrove.project.spreadsheets import write_csv
from pixgrove.project.stage import clear, run
from pixgrove.project.timing import print_ending
from pixgrove.report.page.summary import findings
from pixgrove.report.page.writing import write_page


def main() -> None:
    features, studies = load_params("features", list[str]), load_params("studies", list[str])
    collection, source = open_collection(), load_params("data", DataParams).source
    results = read_results(collection.manifest, source, features, studies)
    clear(paths.REPORT, downloads := paths.REPORT / "tables")

    for name, table in write_page(
        paths.REPORT, results, collection.store, paths.THUMBNAILS
    ).items():
        # Excel reads a file as UTF-8 only if it starts with the mark.
        with (downloads / f"{name}.csv").open("w", encoding="utf-8-sig", newline="") as file:
            write_csv(file, table)
    write_whole(paths.SUMMARY, "".join(f"{finding}\n" for finding in findings(results)).encode())


if __name__ == "__main__":
    run(main)
    print_ending()
