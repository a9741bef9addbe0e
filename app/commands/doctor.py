"""`treeferee doctor`."""

from pathlib import Path
from typing import Annotated

import typer

from treeferee import decks
from treeferee.commands.options import Source
from treeferee.errors import InputError
from treeferee.settings import Settings, read_settings


def doctor(
    *,
    source: Source = None,
    report: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also save what a bug report needs, as text."),
    ] = None,
    with_picture: Annotated[
        bool,
        typer.Option("--with-picture", help="Save the camera's picture beside the report."),
    ] = False,
) -> None:
    """Check the camera, the speaker and this machine. Lay a few cards on the table first."""
    if with_picture and not report:
        raise InputError("--with-picture goes with --report FILE")
    picture_file = report.with_name(f"{report.name}.jpg") if report and report.name else None
    for file in filter(None, (report, picture_file if with_picture else None)):
        if file.exists() or not file.parent.is_dir():
            raise InputError(f"{file} exists already, or its folder does not; choose another name")

    from treeferee.hardware.tuning import tune_for_video
    from treeferee.measuring import bug_report
    from treeferee.measuring.doctor import Finding, findings

    tune_for_video()
    folder, found = decks.data_folder(), list[Finding]()
    try:
        settings = read_settings(folder)
    except InputError as error:
        settings, found = Settings(), [Finding("Settings", str(error), "Correct that line")]
        print(found[0])
    for finding in findings(folder, settings, source):
        print(finding, flush=True)
        found.append(finding)
    if report:
        report.write_text(bug_report.text(folder, settings, found), encoding="utf-8")
        print(f"The report is in {report}. Read it before you share it.")
    if with_picture and picture_file:
        picture_file.write_bytes(bug_report.picture(folder, found))
        print(f"The picture is in {picture_file}. It shows your home.")
    raise typer.Exit(1 if any(finding.remedy for finding in found) else 0)
